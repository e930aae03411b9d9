"""The section of CLAUDE.md that `audit --fix` manages."""

import re
from collections.abc import Iterator

from memtoad.diary.model import Entry
from memtoad.errors import MemtoadError
from memtoad.install.block import AGENTS_IMPORT, RULES_END, RULES_START
from memtoad.text import markdown
from memtoad.text.lines import BOM, newline_of, one_line, split_lines

# The file is loaded into every session, so the section must not grow with the diary.
MOST_RULES = 25
MOST_CHARACTERS = 4000
_LONGEST_RULE = 220
_HEADING = ["## Rules from the diary", "", "<!-- `memtoad audit --fix` rewrites this section. -->"]
_ROOM_FOR_THE_REST = 300  # the markers, the heading and the closing lines
_MOST_GLOBS = 3
_WHOLE_SENTENCES = re.compile(r".{40,}[.!?](?= )")  # anything shorter is hardly the rule
_CODE_OR_ACTIVE = re.compile(rf"{markdown.CODE_SPAN}|`|(?<!\w)@[^\s`]+|<!--")


def masked_lines(text: str) -> Iterator[str]:
    """Yield each line with what is fenced or commented out blanked."""
    # The mask hides the newlines within a fence too, so the lines are measured in the real text.
    masked = markdown.mask(text)
    start = 0
    for line in split_lines(text):
        yield masked[start : start + len(line)]
        start += len(line)


def find(text: str, name: str) -> range | None:
    """Return the indexes of the section's lines, markers included. Refuse a damaged section."""
    indexes = []
    markers = []
    for index, line in enumerate(masked_lines(text.removeprefix(BOM))):
        if line.rstrip() in (RULES_START, RULES_END):
            indexes.append(index)
            markers.append(line.rstrip())
    if not markers:
        return None
    if markers != [RULES_START, RULES_END]:
        raise MemtoadError(
            "damaged_section",
            f"{name}:{indexes[-1] + 1}: the rules section needs one `{RULES_START}` and then "
            f"one `{RULES_END}`. Mend the markers, or delete the section.",
        )
    return range(indexes[0], indexes[1] + 1)


def fitting(rules: list[Entry]) -> list[Entry]:
    """Return as many of the rules, in order, as the section has room for."""
    room = MOST_CHARACTERS - _ROOM_FOR_THE_REST
    chosen: list[Entry] = []
    for rule in rules:
        if len(chosen) == MOST_RULES:
            break
        size = len(_bullet(rule)) + len("\r\n")
        if size <= room:
            chosen.append(rule)
            room -= size
    return chosen


def with_section(text: str, name: str, rules: list[Entry], more: int, import_agents: bool) -> str:
    """Put the rules in the section, adding it at the end if there is none."""
    old = find(text, name)
    if old is None and not rules:
        return text
    newline = newline_of(text)
    inside = "".join(line + newline for line in _body(rules, more, import_agents))
    if old is not None:
        lines = split_lines(text)
        return "".join([*lines[: old.start + 1], inside, *lines[old.stop - 1 :]])
    # Always one more line ending, even after a blank line: removing the section takes one away.
    if text.removeprefix(BOM):
        if not text.endswith(("\n", "\r")):
            text += newline
        text += newline
    return f"{text}{RULES_START}{newline}{inside}{RULES_END}{newline}"


def _body(rules: list[Entry], more: int, import_agents: bool) -> list[str]:
    lines = []
    if rules:
        lines += [*_HEADING, "", *map(_bullet, rules)]
    if more:
        lines += ["", f"The diary has {more} more."]
    if import_agents:
        lines += ["", AGENTS_IMPORT]
    return lines


def _bullet(rule: Entry) -> str:
    first_paragraph = rule.statement.partition("\n\n")[0].partition("```")[0]
    line = _shortened(one_line(first_paragraph))
    text = markdown.escape(_CODE_OR_ACTIVE.sub(_inert, line))
    if rule.applies_to:
        globs = ", ".join(map(markdown.code_span, rule.applies_to[:_MOST_GLOBS]))
        text += f" Applies to {globs}."
    return f"- {text.strip()} (→ {rule.slug})"


def _shortened(line: str) -> str:
    if len(line) <= _LONGEST_RULE:
        return line
    if sentences := _WHOLE_SENTENCES.match(line[: _LONGEST_RULE + len(" ")]):
        return sentences[0]
    return line[:_LONGEST_RULE].rsplit(" ", 1)[0] + "…"


def _inert(found: re.Match[str]) -> str:
    """Outside code spans, `@path` would import a file and `<!--` would hide what follows."""
    if found[1]:  # a whole code span
        return found[0]
    if found[0] == "`":  # it would pair up with one that is added here
        return "'"
    return markdown.code_span(found[0])
