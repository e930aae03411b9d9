"""The `## Arc` section: the project's story so far, which any of the three files may hold."""

from __future__ import annotations

from memtoad.diary.read.headings import heading_parts
from memtoad.text import markdown


def read_arc(sections: list[markdown.Section]) -> str:
    """Return the section's text, or "" when it is not among these."""
    for section in sections:
        heading, body = markdown.split_heading(section.text)
        if "Arc" in heading and heading_parts(heading)[0] == "Arc":
            return markdown.plain(markdown.without_gap(body)).strip()
    return ""
