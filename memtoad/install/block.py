"""The Project Memory block in CLAUDE.md and its siblings: finding, placing and editing it."""

from __future__ import annotations

import itertools
import re
import zlib
from typing import NamedTuple

from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import BOM, blank_line_after, cut, newline_of, split_lines, with_newline
from memtoad.text.markdown import split_front_matter

# The markers are format, and stay exact.
VERSION = 4
HEADING = re.compile(r"##[ \t]+project memory", re.I)
VERSION_LINE = re.compile(r"<!-- *memtoad:version:(\d{1,6}) *-->")
FINGERPRINTS_LINE = re.compile(r"<!-- memtoad:lines ([0-9a-f ]*)-->")
END = "<!-- memtoad:end -->"
LINT_AGAIN = "<!-- markdownlint-restore -->"  # the line above END
RULES_START = "<!-- memtoad:rules:start -->"
RULES_END = "<!-- memtoad:rules:end -->"
AGENTS_IMPORT = "@AGENTS.md"

_FIRST_VERSION_WITH_END = 4
_LONGEST_WRAP = 30  # lines into which a formatter may have broken one of ours
# Blocks before version 4 list no fingerprints of their own, so these are the ones they had.
_OLD_LINES = frozenset(
    """
    0db1f2f1 1c562c6f 2c60ee0a 2f7111a9 30e57316 3da8ec11 40686ff6 43c09cb7 644aff99 67ca253c
    6d846c61 84ea3998 9db72ed8 b2f1c7a7 dfa86a50
    """.split()
)

_SECTION_START = re.compile(r"#{1,6}(\s.*)?|" + RULES_START)
_COMMENT = re.compile(r"<!--.*-->")


class Block(NamedTuple):
    """A block among a file's lines. `foreign` are those within it that Memtoad did not write."""

    start: int
    end: int
    version: int
    ours: list[str]
    foreign: list[str]


class Page(NamedTuple):
    """A file's exact lines, and the same lines trimmed and with their code hidden."""

    lines: list[str]
    shown: list[str]


def fingerprint(line: str) -> str:
    """Identify a line, whatever its spacing, bullet or depth of link."""
    words = with_dash(line.strip()).replace("../", "").split()
    return f"{zlib.crc32(' '.join(words).encode()):08x}"


def find_block(text: str, name: str) -> Block | None:
    """Return the file's block, and refuse one that is damaged."""
    page = read_page(text.removeprefix(BOM))
    markers = [index for index, line in enumerate(page.shown) if VERSION_LINE.fullmatch(line)]
    ends = [index for index, line in enumerate(page.shown) if line == END]
    _require_one_block(name, markers, ends)
    if not markers:
        return _unmarked_block(page)
    start = _heading_above(page, markers[0])
    version = int(re.sub(r"\D", "", page.shown[markers[0]]))
    if ends:
        known = _listed_fingerprints(page.shown[start : ends[0]]) or _OLD_LINES
        return _sort_lines(page, start, ends[0] + 1, version, known)
    if version >= _FIRST_VERSION_WITH_END:
        fix = f"Add the line `{END}` where it ends, or delete the block"
        raise _damaged(name, markers[0], "has no end marker", fix)
    return _old_block(page, start, version)


def read_page(text: str) -> Page:
    """Split a text that has no BOM."""
    lines = split_lines(text)
    # Masking keeps every offset, but not every line break.
    masked = cut(markdown.mask(text), list(itertools.accumulate(map(len, lines))))[:-1]
    shown = []
    for line in masked:
        is_indented_code = line.startswith(("    ", "\t"))
        shown.append(line.rstrip() if is_indented_code else line.strip())
    return Page(lines, shown)


def with_dash(line: str) -> str:
    """Undo a formatter's change of bullet."""
    return re.sub(r"^[*+] ", "- ", line)


def _require_one_block(name: str, markers: list[int], ends: list[int]) -> None:
    for indexes in (markers, ends):
        if len(indexes) > 1:
            raise _damaged(name, indexes[1], "is there twice", "Delete one copy")
    if ends and (not markers or ends[0] < markers[0]):
        fix = (
            f"Put `<!-- memtoad:version:{VERSION} -->` back below its heading, or delete the block"
        )
        raise _damaged(name, ends[0], "has an end but no version marker above it", fix)


def _heading_above(page: Page, marker: int) -> int:
    """Return where the block starts: at its heading, or at the marker if that was renamed."""
    for index in reversed(range(marker)):
        if HEADING.fullmatch(page.shown[index]):
            return index
        if page.shown[index]:
            break
    return marker


def _listed_fingerprints(shown: list[str]) -> frozenset[str]:
    listed: list[str] = []
    for line in shown:
        if found := FINGERPRINTS_LINE.fullmatch(line):
            listed += found[1].split()
    return frozenset(listed)


def _unmarked_block(page: Page) -> Block | None:
    """The earliest blocks had no marker, and a user's own section may have the same heading."""
    for index, line in enumerate(page.shown):
        if HEADING.fullmatch(line):
            block = _old_block(page, index, version=0)
            if len(block.ours) > 2:  # the heading, and more than one line that chance could match
                return block
    return None


def _old_block(page: Page, start: int, version: int) -> Block:
    """With no end marker, a block runs to the last line of ours in its section."""
    end = start + 1
    for index in range(start + 1, len(page.shown)):
        line = page.shown[index]
        if re.match(r"##?\s", line):
            break
        if fingerprint(line) in _OLD_LINES or VERSION_LINE.fullmatch(line):
            end = index + 1
    return _sort_lines(page, start, end, version, _OLD_LINES)


def _sort_lines(page: Page, start: int, end: int, version: int, known: frozenset[str]) -> Block:
    """Tell our lines from the user's. A blank line is theirs when it follows one of theirs."""
    ours: list[str] = []
    foreign: list[str] = []
    after_foreign = False
    unseen = set(known)  # a second copy of a line is the user's
    index = start
    while index < end:
        line = page.shown[index]
        is_marker = line == END or VERSION_LINE.fullmatch(line) or FINGERPRINTS_LINE.fullmatch(line)
        if index == start or is_marker:
            found = [line]
        else:
            found = _wrapped_line(page.shown[index : min(end, index + _LONGEST_WRAP)], unseen)
        if found:
            ours += found
            unseen.discard(fingerprint(" ".join(found)))
            after_foreign = False
        elif line or after_foreign:
            foreign.append(page.lines[index])
            after_foreign = True
        index += len(found) or 1
    while foreign and not foreign[-1].strip():
        foreign.pop()
    return Block(start, end, version, ours, foreign)


def _wrapped_line(lines: list[str], known: set[str]) -> list[str]:
    """Return the first lines, if together they are one line of ours."""
    paragraph = list(itertools.takewhile(bool, lines))
    for count in range(1, len(paragraph) + 1):
        if fingerprint(" ".join(paragraph[:count])) in known:
            return paragraph[:count]
    return []


def _damaged(name: str, index: int, problem: str, fix: str) -> MemtoadError:
    return MemtoadError(
        "damaged_block", f"{name}:{index + 1}: the Project Memory block {problem}. {fix}."
    )


def place_for_block(text: str) -> int:
    """Return the line at which a title's introduction ends. Without a title, that is the top."""
    page = read_page(text)
    # In the masked text, so that a rule inside a code fence closes nothing.
    front = split_front_matter(markdown.mask(text)).front
    top = _next_text(page, len(split_lines(text[: len(front)])))
    start = _below_title(page, top)
    if start is None:
        return top
    for index in range(start, len(page.lines)):
        if _starts_section(page, index):
            while index > start and _COMMENT.fullmatch(page.shown[index - 1]):
                index -= 1  # such a comment belongs to the heading
            return index
    # A fence that is never closed would swallow a block at the end.
    if not markdown.mask(f"{text}\n\n{END}").endswith(END):
        return start
    return len(page.lines)


def _below_title(page: Page, top: int) -> int | None:
    """Return the first line of text after the title, if there is a title."""
    title = top
    while title < len(page.lines) and _COMMENT.fullmatch(page.shown[title]):
        title = _next_text(page, title + 1)
    if title < len(page.lines) and page.lines[title].startswith("# "):
        return _next_text(page, title + 1)
    if title + 1 < len(page.lines) and re.fullmatch("=+", page.shown[title + 1]):
        return _next_text(page, title + 2)
    return None


def _starts_section(page: Page, index: int) -> bool:
    if _SECTION_START.fullmatch(page.shown[index]):
        return True
    underline = "".join(page.shown[index + 1 : index + 2])
    stands_alone = bool(page.shown[index]) and not page.shown[index - 1]
    return stands_alone and bool(re.fullmatch("-+|=+", underline))


def _next_text(page: Page, index: int) -> int:
    while index < len(page.shown) and not page.shown[index]:
        index += 1
    return index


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
