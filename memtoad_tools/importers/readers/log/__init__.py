"""A hand-kept markdown file, such as a LESSONS.md or a DECISIONS.md."""
