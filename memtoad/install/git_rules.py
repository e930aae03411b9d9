"""Memtoad's lines in `.gitignore`, `.gitattributes` and `.git/info/exclude`."""

from __future__ import annotations

import re

from memtoad.text.lines import BOM, blank_line_after, newline_of, with_newline

END = "# End Memtoad"
_HEADER = re.compile(r"# Memtoad(?: \[[^\]]*\])?")
_REWORDED = re.compile(r"#(?! End Memtoad).*memtoad", re.I)
_OLD_RULE = re.compile(
    r"/?diary/(?:session_context\.md)?|CLAUDE\.md|# diary/ is fully tracked \(shared mode\)"
)
_RULE = re.compile(
    rf"{_OLD_RULE.pattern}|# Nothing is ignored in shared mode\.|/\.copier-answers.*|/AGENTS\.md"
    r"|/\.mcp\.json|/(?:.*/)?(?:CLAUDE(?:\.local)?\.md|\.claude/settings\.local\.json)"
    r"|/\.claude/(?:memtoad/|hooks/memtoad_\*\.py|skills/[a-z-]+/)"
    r"|/?diary/\S+ merge=memtoad\S*|/\.claude/(?:memtoad|hooks/memtoad|skills/)\S+ text=auto eol=lf"
    r"(?: linguist-generated linguist-vendored)?"
)


def with_rules(text: str, fragment: str) -> str:
    """Add the fragment at the end, or put it in place of our earlier lines."""
    newline = newline_of(text)
    wanted = with_newline(fragment).strip().split("\n")
    lines, ours = _classified(text)
    if [lines[index].strip() for index in ours] == wanted:
        return text
    block = newline.join(wanted) + newline
    if not ours:
        return text + blank_line_after(text, newline) + block
    rest = [line for index, line in enumerate(lines) if index > ours[0] and index not in ours]
    return BOM * text.startswith(BOM) + "".join([*lines[: ours[0]], block, *rest])


def without_rules(text: str) -> str:
    """Take our lines out, with the blank line that was added before them."""
    lines, ours = _classified(text)
    if (
        ours
        and ours[0]
        and not lines[ours[0] - 1].strip()
        and ours == list(range(ours[0], len(lines)))
    ):
        ours.append(ours[0] - 1)
    kept = (line for index, line in enumerate(lines) if index not in ours)
    return BOM * text.startswith(BOM) + "".join(kept)


def _classified(text: str) -> tuple[list[str], list[int]]:
    """Return the lines, and the indexes of those that a Memtoad wrote."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text.removeprefix(BOM))
    bare = [line.strip() for line in lines]
    ours: list[int] = []
    start = None
    for index, line in enumerate(bare):
        if _HEADER.fullmatch(line):
            start = index
            ours.append(index)
        elif line == END:
            inside = range(index if start is None else start, index)
            ours += [i for i in inside if _RULE.fullmatch(bare[i])] + [index]
            start = None
        elif index and _OLD_RULE.fullmatch(line):  # the original wrote no end marker
            above = bare[index - 1]
            if (index - 1 in ours and above != END) or _REWORDED.match(above):
                ours.append(index)
    return lines, sorted(set(ours))
