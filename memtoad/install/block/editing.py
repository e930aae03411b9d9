"""Putting the block into a text, and taking it out."""

from __future__ import annotations

import itertools
import re

from memtoad.install.block.markers import (
    AGENTS_IMPORT,
    FINGERPRINTS_LINE,
    HEADING,
    LINT_AGAIN,
    RULES_END,
    RULES_START,
    VERSION_LINE,
)
from memtoad.install.block.placing import place_for_block
from memtoad.install.block.reading import find_block, fingerprint, with_dash
from memtoad.text import markdown
from memtoad.text.lines import BOM, blank_line_after, newline_of, split_lines, with_newline


def with_block(text: str, fragment: str, name: str, *, import_agents: bool = False) -> str:
    """Add or refresh the block. Text that the user put inside an outdated one moves below it."""
    if text.startswith(BOM):
        return BOM + with_block(text[1:], fragment, name, import_agents=import_agents)
    newline = newline_of(text)
    lines = split_lines(text)
    wanted = _wanted_lines(fragment, import_agents)
    old = find_block(text, name)
    if old is None:
        start = place_for_block(text)
        above = "".join(lines[:start])
        below = "".join(lines[start:])
        if not below:
            above += blank_line_after(above, newline)
    else:
        above = "".join(lines[: old.start])
        below = "".join(old.foreign + lines[old.end :])
        if above.strip() and not HEADING.fullmatch(old.ours[0]):
            wanted = list(itertools.dropwhile(lambda line: not line, wanted[1:]))  # it was renamed
        if _words(wanted) == _words(old.ours):
            return text
    if below and not below.startswith(("\r", "\n")):
        below = newline + below
    return above + newline.join(wanted) + newline + below


def without_block(text: str, name: str) -> str:
    """Take the block out, keeping what the user put inside it."""
    if text.startswith(BOM):
        return BOM + without_block(text[1:], name)
    old = find_block(text, name)
    if old is None:
        return text
    lines = split_lines(text)
    above = lines[: old.start]
    below = lines[old.end :]
    if not old.foreign:  # the blank line that came with the block goes too
        if below and not below[0].strip():
            below = below[1:]
        elif not below and above and not above[-1].strip():
            above = above[:-1]
    return "".join(above + old.foreign + below)


def without_rules_section(text: str) -> str:
    """Take out the section that `audit --fix` manages, with the blank line before it."""
    section = rf"(?ms)(?:^\r?\n)?^{RULES_START}\r?$.*?^{RULES_END}(?:\r?\n|\Z)"
    found = re.search(section, markdown.mask(text))
    if not found:
        return text
    return text[: found.start()] + text[found.end() :]


def _wanted_lines(fragment: str, import_agents: bool) -> list[str]:
    """A block lists its own fingerprints, so that a later release can tell the user's lines."""
    heading, *body, end = with_newline(fragment).strip().split("\n")
    # The list is a long line, so it stands where markdownlint is still off.
    closing = [body.pop()] if LINT_AGAIN in body[-1:] else []
    if import_agents:
        body += [AGENTS_IMPORT, ""]
    text = [line for line in body + closing if line and not VERSION_LINE.fullmatch(line)]
    fingerprints = " ".join(map(fingerprint, text))
    return [heading, *body, f"<!-- memtoad:lines {fingerprints} -->", *closing, end]


def _words(lines: list[str]) -> list[str]:
    """Return what a block says, however a formatter has laid it out."""
    text = [with_dash(line.strip()) for line in lines if not FINGERPRINTS_LINE.fullmatch(line)]
    return " ".join(text).split()
