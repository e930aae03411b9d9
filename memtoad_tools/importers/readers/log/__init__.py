"""A hand-kept markdown file, such as a LESSONS.md or a DECISIONS.md.

`outline` parses it, `shapes` cuts it into `passages`, and `reader` makes a record of each.
"""
