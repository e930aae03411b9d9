"""The section of CLAUDE.md that `audit --fix` manages."""

import re

from memtoad.diary.model import Entry
from memtoad.errors import MemtoadError
from memtoad.install.block import AGENTS_IMPORT, RULES_END, RULES_START
from memtoad.text import markdown
from memtoad.text.lines import BOM, newline_of, one_line

# The file is loaded into every session, so the section must not grow with the diary.
MOST_RULES = 25
MOST_CHARACTERS = 4000
_LONGEST_RULE = 220
_HEADING = ["## Rules from the diary", "", "<!-- `memtoad audit --fix` rewrites this section. -->"]
_ROOM_FOR_THE_REST = 300


def find(text: str, name: str) -> range | None:
    """Return the indexes of the section's lines, markers included. Refuse a damaged section."""
    text = text.removeprefix(BOM)
    masked, start = markdown.mask(text), 0
    markers: list[tuple[int, str]] = []
    for index, line in enumerate(_lines(text)):
        if (shown := masked[start : start + len(line)].rstrip()) in (RULES_START, RULES_END):
            markers.append((index, shown))
        start += len(line)
    if not markers:
        return None
    if [marker for _, marker in markers] != [RULES_START, RULES_END]:
        raise MemtoadError(
            "damaged_section",
            f"{name}:{markers[-1][0] + 1}: the rules section needs one `{RULES_START}` and then "
            f"one `{RULES_END}`. Mend the markers, or delete the section.",
        )
    return range(markers[0][0], markers[1][0] + 1)


def fitting(rules: list[Entry]) -> list[Entry]:
    """Return as many of the rules, in order, as the section has room for."""
    room = MOST_CHARACTERS - _ROOM_FOR_THE_REST
    chosen: list[Entry] = []
    for rule in rules:
        if len(chosen) == MOST_RULES:
            break
        if (size := len(_bullet(rule)) + 2) <= room:
            chosen.append(rule)
            room -= size
    return chosen


def with_section(text: str, name: str, rules: list[Entry], more: int, import_agents: bool) -> str:
    """Put the rules in the section, adding it at the end if there is none."""
    old, newline = find(text, name), newline_of(text)
    if old is None and not rules:
        return text
    body = [*_HEADING, "", *map(_bullet, rules)] if rules else []
    body += ["", f"The diary has {more} more."] if more else []
    body += ["", AGENTS_IMPORT] if import_agents else []
    inside = "".join(line + newline for line in body)
    bom, lines = BOM * text.startswith(BOM), _lines(text.removeprefix(BOM))
    if old is not None:
        return bom + "".join([*lines[: old.start + 1], inside, *lines[old.stop - 1 :]])
    gap = newline * (1 if text.endswith(("\n", "\r")) else 2) if lines else ""
    return f"{text}{gap}{RULES_START}{newline}{inside}{RULES_END}{newline}"


def _bullet(rule: Entry) -> str:
    lead = rule.statement.partition("\n\n")[0].partition("```")[0]
    line = one_line(lead)
    if len(line) > _LONGEST_RULE:
        whole = re.match(r".{40,}[.!?](?= )", line[: _LONGEST_RULE + 1])
        line = whole[0] if whole else line[:_LONGEST_RULE].rsplit(" ", 1)[0] + "…"
    scope = ", ".join(markdown.code_span(glob) for glob in rule.applies_to[:3])
    text = markdown.escape(_inert(line)) + (f" Applies to {scope}." if scope else "")
    return f"- {text.strip()} (→ {rule.slug})"


def _inert(line: str) -> str:
    """Outside code spans, `@path` would import a file and `<!--` would hide what follows."""

    def quoted(found: re.Match[str]) -> str:
        return found[0] if found[1] else "'" if found[0] == "`" else markdown.code_span(found[0])

    return re.sub(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|`|(?<!\w)@[^\s`]+|<!--", quoted, line)


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
