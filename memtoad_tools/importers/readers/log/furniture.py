"""Recognising the parts of a file that only help to keep it."""

import re

from memtoad_tools.importers.readers.log.outline import Block, Section

_TEMPLATE = re.compile(
    r"(?i)\W*(?:(?:entry |decision |lesson )(?:template|format)|template(?: for new \w+)?|vorlage"
    r"|how to (?:use|add to|maintain) this \w+)\W*"
)
_PLACEHOLDER = re.compile(r"(?i)^[^`]{0,12}yyyy-mm-dd|[<\[{](?:short )?(?:title|date)[>\]}]")
_CONTENTS_LINE = re.compile(r"\s*(?:[-+*]|\d+[.)])\s+\**\[.*\]\(#[^)]*\)\**\s*")
_CONTENTS_TITLES = ("contents", "table of contents", "toc")
_NOTHING_YET = re.compile(r"(?i)\W*(?:none|nothing|no \w+|empty|tbd)(?: \w+)?(?: yet)?\W*")


def section_reason(section: Section) -> str:
    """Say why a section holds no entry, if that is so."""
    title = section.title.casefold()
    if _PLACEHOLDER.search(title):
        return "it is a template"
    if section.children:
        return ""
    shows_format = title == "format" and any("```" in block.text for block in section.blocks)
    if shows_format or _TEMPLATE.fullmatch(title):
        return "it is a template"
    if title in _CONTENTS_TITLES:
        return "it is a table of contents"
    reasons = [block_reason(block) for block in section.blocks]
    if reasons and all(reasons):
        return reasons[0]
    return ""


def block_reason(block: Block) -> str:
    """Say why a block is no entry, if that is so."""
    if block.kind == "comment":
        return "it is a comment"
    if all(_CONTENTS_LINE.fullmatch(line) for line in block.text.split("\n") if line):
        return "it is a table of contents"
    if _NOTHING_YET.fullmatch(block.text) and re.search(r"(?i)yet|none|empty|tbd", block.text):
        return "it is a placeholder"
    return ""
