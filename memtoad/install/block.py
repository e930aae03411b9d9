"""The Project Memory block in CLAUDE.md and its siblings."""

from __future__ import annotations

import itertools
import re
import zlib
from dataclasses import dataclass

from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import BOM, blank_line_after, cut, newline_of, with_newline

VERSION = 4
END = "<!-- memtoad:end -->"
RULES_START = "<!-- memtoad:rules:start -->"
RULES_END = "<!-- memtoad:rules:end -->"
AGENTS_IMPORT = "@AGENTS.md"
_HEADING = re.compile(r"##[ \t]+project memory", re.I)
_VERSION = re.compile(r"<!-- *memtoad:version:(\d{1,6}) *-->")
_LINES = re.compile(r"<!-- memtoad:lines ([0-9a-f ]*)-->")
# Blocks before version 4 list no fingerprints of their own, so these are the ones they had.
_OLD_LINES = frozenset(
    """
    0db1f2f1 1c562c6f 2c60ee0a 2f7111a9 30e57316 3da8ec11 40686ff6 43c09cb7 644aff99 67ca253c
    6d846c61 84ea3998 9db72ed8 b2f1c7a7 dfa86a50
    """.split()
)


@dataclass(frozen=True)
class Block:
    """A block among a file's lines. `foreign` are those within it that Memtoad did not write."""

    start: int
    end: int
    version: int
    ours: list[str]
    foreign: list[str]


def fingerprint(line: str) -> str:
    """Identify a line, whatever its spacing, bullet or depth of link."""
    words = re.sub(r"^[*+] ", "- ", line.strip()).replace("../", "").split()
    return f"{zlib.crc32(' '.join(words).encode()):08x}"


def find_block(text: str, name: str) -> Block | None:
    """Return the file's block, and refuse one that is damaged."""
    lines = _lines(text.removeprefix(BOM))
    shown = [line.rstrip() for line in _masked(lines)]
    shown = [line if line.startswith(("    ", "\t")) else line.lstrip() for line in shown]
    opens = [i for i, line in enumerate(shown) if _VERSION.fullmatch(line)]
    ends = [i for i, line in enumerate(shown) if line == END]
    if len(opens) > 1 or len(ends) > 1:
        raise _damaged(name, (opens[1:] or ends[1:])[0], "is there twice", "Delete one copy")
    if ends and (not opens or ends < opens):
        fix = "Put `<!-- memtoad:version:4 -->` back below its heading, or delete the block"
        raise _damaged(name, ends[0], "has an end but no version marker above it", fix)
    if not opens:
        headings = (i for i, line in enumerate(shown) if _HEADING.fullmatch(line))
        blocks = (_old_block(lines, shown, i, 0) for i in headings)
        return next((block for block in blocks if len(block.ours) > 2), None)
    above = next((i for i in reversed(range(opens[0])) if shown[i]), opens[0])
    start = above if _HEADING.fullmatch(shown[above]) else opens[0]
    version = int(re.sub(r"\D", "", shown[opens[0]]))
    if ends:
        listed = (found[1] for line in shown[start : ends[0]] if (found := _LINES.fullmatch(line)))
        known = set(" ".join(listed).split()) or _OLD_LINES
        return _block(lines, shown, start, ends[0] + 1, version, frozenset(known))
    if version >= 4:
        fix = f"Add the line `{END}` where it ends, or delete the block"
        raise _damaged(name, opens[0], "has no end marker", fix)
    return _old_block(lines, shown, start, version)


def _old_block(lines: list[str], shown: list[str], start: int, version: int) -> Block:
    """With no end marker, a block runs to the last line of ours in its section."""
    end = start + 1
    for index in range(start + 1, len(lines)):
        if re.match(r"##?\s", shown[index]):
            break
        if fingerprint(shown[index]) in _OLD_LINES or _VERSION.fullmatch(shown[index]):
            end = index + 1
    return _block(lines, shown, start, end, version, _OLD_LINES)


def _block(
    lines: list[str], shown: list[str], start: int, end: int, version: int, known: frozenset[str]
) -> Block:
    ours: list[str] = []
    foreign: list[str] = []
    after_foreign = False
    for index in range(start, end):
        line = shown[index]
        marker = index == start or line == END or _VERSION.fullmatch(line) or _LINES.fullmatch(line)
        if marker or (fingerprint(line) in known and line not in ours):
            ours.append(line)
            after_foreign = False
        elif line or after_foreign:
            foreign.append(lines[index])
            after_foreign = after_foreign or bool(line)
    while foreign and not foreign[-1].strip():
        foreign.pop()
    return Block(start, end, version, ours, foreign)


def with_block(text: str, fragment: str, name: str, *, import_agents: bool = False) -> str:
    """Add or refresh the block. Text that the user put inside an outdated one moves below it."""
    bom, newline = BOM * text.startswith(BOM), newline_of(text)
    lines, old = _lines(text.removeprefix(BOM)), find_block(text, name)
    wanted = with_newline(fragment).strip().split("\n")[:-1]
    if import_agents:
        wanted += [AGENTS_IMPORT, ""]
    prints = " ".join(fingerprint(line) for line in wanted[2:] if line)
    wanted += [f"<!-- memtoad:lines {prints} -->", END]
    if old is None:
        start = end = _below_title(lines)
    else:
        start, end = old.start, old.end
        if not _HEADING.fullmatch(old.ours[0]) and "".join(lines[:start]).strip():
            wanted = wanted[1:]  # the user renamed the heading
        if [line for line in wanted if line] == [re.sub(r"^[*+] ", "- ", o) for o in old.ours]:
            return text
    above, below = "".join(lines[:start]), "".join([*(old.foreign if old else ()), *lines[end:]])
    if old is None and not below:
        above += blank_line_after(above, newline)
    gap = newline if below[:1] not in "\r\n" else ""
    return bom + above + newline.join(wanted) + newline + gap + below


def without_block(text: str, name: str) -> str:
    """Take the block out, keeping what the user put inside it."""
    old = find_block(text, name)
    if old is None:
        return text
    lines = _lines(text.removeprefix(BOM))
    above, below = lines[: old.start], lines[old.end :]
    if not old.foreign and below and not below[0].strip():
        below = below[1:]
    elif not old.foreign and not below and above and not above[-1].strip():
        above = above[:-1]
    return BOM * text.startswith(BOM) + "".join([*above, *old.foreign, *below])


def without_rules_section(text: str) -> str:
    """Take out the section that `audit --fix` manages, with the blank line before it."""
    section = rf"(?ms)(?:^\r?\n)?^{RULES_START}\r?$.*?^{RULES_END}(?:\r?\n|\Z)"
    found = re.search(section, markdown.mask(text))
    return text[: found.start()] + text[found.end() :] if found else text


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _masked(lines: list[str]) -> list[str]:
    ends = itertools.accumulate(map(len, lines))
    return cut(markdown.mask("".join(lines)), list(ends))[:-1]


def _below_title(lines: list[str]) -> int:
    """Return the first line of text after any front matter and title."""
    stripped = [line.strip() for line in _masked(lines)]

    def skip_blank(at: int) -> int:
        return next((i for i in range(at, len(lines)) if stripped[i]), len(lines))

    at = 0
    if stripped[:1] in (["---"], ["+++"]) and stripped[0] in stripped[1:]:
        at = stripped.index(stripped[0], 1) + 1
    at = title = skip_blank(at)
    while title < len(lines) and re.fullmatch(r"<!--.*-->", stripped[title]):
        title = skip_blank(title + 1)
    if title < len(lines) and lines[title].startswith("# "):
        return skip_blank(title + 1)
    underlined = title + 1 < len(lines) and re.fullmatch("=+", stripped[title + 1])
    return skip_blank(title + 2) if underlined else at


def _damaged(name: str, index: int, problem: str, fix: str) -> MemtoadError:
    return MemtoadError(
        "damaged_block", f"{name}:{index + 1}: the Project Memory block {problem}. {fix}."
    )
