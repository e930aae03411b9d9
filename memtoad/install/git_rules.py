"""Memtoad's lines in `.gitignore`, and in the other files that have its kind of comment."""

from __future__ import annotations

import re

from memtoad import exclude
from memtoad.text.lines import BOM, blank_line_after, newline_of, with_newline
from memtoad.text.marked_sections import END, MarkedText

LF_ENDINGS = "text=auto eol=lf"
_TITLES = r"# Memtoad(?: \[[^\]]*\])?"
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
    *exclude.PRIVATE_RULES,
    r"# Nothing is ignored in shared mode\.",
    r"# For build tools that read only this file\..*",
    r"(?:exclude )?\S*(?:session_context|architectural_decisions|lessons_learned)\.md",
    r"exclude (?:.*/)?CLAUDE(?:\.local)?\.md",
    r"prune \.claude/memtoad",
    r'\[\[annotations\]\]|path = \[.*|".*",?|\]|SPDX-[\w-]+ = .*',  # of REUSE.toml
    r"/\.gitattributes",
    r"/\.claude/settings\.json",
    r"/\.copier-answers.*",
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
    marked = MarkedText(text)
    wanted = with_newline(fragment).strip().split("\n")
    ours = _our_indexes(marked, wanted)
    if [marked.bare[index] for index in sorted(ours)] == wanted:
        return text
    newline = newline_of(text)
    gap = "" if ours else blank_line_after(text.removeprefix(BOM), newline)
    return marked.replaced(ours, gap + newline.join(wanted) + newline)


def without_rules(text: str, answers_file: str = "") -> str:
    """Take our lines out, with the blank line that was added before them."""
    marked = MarkedText(text)
    # That file can have any name, so no pattern knows its lines.
    named = [f"/{exclude.literal(answers_file)}", f"/{answers_file} {LF_ENDINGS}"]
    ours = _our_indexes(marked, named if answers_file else [])
    first = min(ours, default=0)
    ends_the_file = len(ours) == len(marked.bare) - first
    if ends_the_file and first > 0 and not marked.bare[first - 1]:
        ours.add(first - 1)
    return marked.replaced(ours)


def _our_indexes(marked: MarkedText, wanted: list[str]) -> set[int]:
    """Return the indexes of the lines that a Memtoad wrote, or is about to write again."""
    bare = marked.bare
    ours = {index for index, line in enumerate(bare) if line == END}
    for lines in marked.sections(_TITLES):
        ours.add(lines.start)
        if marked.is_closed(lines):
            ours.update(index for index in lines if _RULE.fullmatch(bare[index]))
            ours.update(index for index in lines if bare[index] in wanted)
            if _PRIVATE_START.fullmatch("\n".join(bare[lines.start : lines.start + 3])):
                ours.add(lines.start + 1)
    for index, above in enumerate(bare[:-1], start=1):
        follows_ours = (index - 1 in ours and above != END) or _REWORDED_HEADER.match(above)
        if follows_ours and _OLD_RULE.fullmatch(bare[index]):
            ours.add(index)
    return ours
