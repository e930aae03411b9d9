"""The `## Arc` section: the project's story so far, which any of the three files may hold."""

from __future__ import annotations

from memtoad.diary.read.headings import heading_parts
from memtoad.text import markdown
from memtoad.text.lines import with_newline


def read_arc(text: str) -> str:
    """Return the section's text, or "" when the file has none."""
    if "Arc" not in text:  # this spares splitting a large file
        return ""
    for section in markdown.sections(with_newline(text))[1:]:
        heading, body = markdown.split_heading(section)
        if "Arc" in heading and heading_parts(heading)[0] == "Arc":
            return markdown.plain(markdown.without_gap(body)).strip()
    return ""
