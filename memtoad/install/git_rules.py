"""Memtoad's lines in `.gitignore`, and in the other files that have its kind of comment."""

from __future__ import annotations

import re

from memtoad.hosts import table
from memtoad.install import agents
from memtoad.text.lines import BOM, blank_line_after, newline_of, split_lines, with_newline

END = "# End Memtoad"
LF_ENDINGS = "text=auto eol=lf"
_HEADER = re.compile(r"# Memtoad(?: \[[^\]]*\])?")
_REWORDED_HEADER = re.compile(r"#(?! End Memtoad).*memtoad", re.I)
# The original Memtoad's rules, which had no end marker.
_OLD_RULES = (
    r"/?diary/(?:session_context\.md)?",
    r"CLAUDE\.md",
    r"# diary/ is fully tracked \(shared mode\)",
)
# Every rule that any release wrote. Another line between our markers is the user's, and stays.
_RULES = (
    *_OLD_RULES,
    r"# Nothing is ignored in shared mode\.",
    r"# For build tools that read only this file\..*",
    r"(?:exclude )?\S*(?:session_context|architectural_decisions|lessons_learned)\.md",
    r"exclude (?:.*/)?CLAUDE(?:\.local)?\.md",
    r"prune \.claude/memtoad",
    r'\[\[annotations\]\]|path = \[.*|".*",?|\]|SPDX-[\w-]+ = .*',  # of REUSE.toml
    r"/\.gitattributes",
    r"/\.claude/settings\.json",
    r"/\.copier-answers.*",
    r"/AGENTS\.md",
    r"/\.mcp\.json",
    r"/(?:.*/)?CLAUDE(?:\.local)?\.md",
    r"/(?:.*/)?\.claude/rules/memtoad\.md",
    r"/(?:.*/)?\.claude/settings\.local\.json",
    r"/\.claude/(?:memtoad/\*?|hooks/memtoad_\*\.py|skills/[a-z-]+/)",
    *(re.escape(f"/{name}") for name in agents.files_of(table.every())),
    *(rf"/{re.escape(name)}/[a-z-]+/SKILL\.md" for name in agents.skill_folders(table.every())),
    r"\S+\.md merge=memtoad\S*",
    rf"/\.claude/(?:memtoad|hooks/memtoad|skills/)\S+ {LF_ENDINGS}(?: linguist-.*)?",
)
# The diary's folder can have any name, so its rule is known by its neighbours.
_PRIVATE_START = re.compile(r"# Memtoad \[mode: private\]\n/\S+/\n/CLAUDE\.md")
_OLD_RULE = re.compile("|".join(_OLD_RULES))
_RULE = re.compile("|".join(_RULES))


def section(rules: list[str]) -> str:
    """Put rules between our markers."""
    return "\n".join(["# Memtoad", *rules, END])


def with_rules(text: str, fragment: str) -> str:
    """Add the fragment at the end, or put it in place of our earlier lines."""
    if text.startswith(BOM):
        return BOM + with_rules(text[1:], fragment)
    lines = split_lines(text)
    ours = _our_indexes(lines)
    wanted = with_newline(fragment).strip().split("\n")
    if [lines[index].strip() for index in sorted(ours)] == wanted:
        return text
    newline = newline_of(text)
    rules = newline.join(wanted) + newline
    if not ours:
        return text + blank_line_after(text, newline) + rules
    first = min(ours)
    below = [lines[index] for index in range(first, len(lines)) if index not in ours]
    return "".join([*lines[:first], rules, *below])


def without_rules(text: str) -> str:
    """Take our lines out, with the blank line that was added before them."""
    if text.startswith(BOM):
        return BOM + without_rules(text[1:])
    lines = split_lines(text)
    ours = _our_indexes(lines)
    if not ours:
        return text
    first = min(ours)
    ends_the_file = len(ours) == len(lines) - first
    if ends_the_file and first > 0 and not lines[first - 1].strip():
        ours.add(first - 1)
    return "".join(line for index, line in enumerate(lines) if index not in ours)


def _our_indexes(lines: list[str]) -> set[int]:
    """Return the indexes of the lines that a Memtoad wrote."""
    bare = [line.strip() for line in lines]
    ours = set()
    header = None
    for index, line in enumerate(bare):
        if _HEADER.fullmatch(line):
            header = index
            ours.add(index)
        elif line == END:
            ours.add(index)
            if header is not None:
                ours.update(i for i in range(header, index) if _RULE.fullmatch(bare[i]))
                if _PRIVATE_START.fullmatch("\n".join(bare[header : header + 3])):
                    ours.add(header + 1)
            header = None
        elif index > 0 and _OLD_RULE.fullmatch(line):
            above = bare[index - 1]
            if (index - 1 in ours and above != END) or _REWORDED_HEADER.match(above):
                ours.add(index)
    return ours
