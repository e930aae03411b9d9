"""Reading an entry's body: its statement, and labelled fields such as `**Why**:`."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from memtoad.text import markdown
from memtoad.text.lines import cut, one_line

LABEL = re.compile(rf"^[ \t]*{markdown.FIELD}", re.M)
_WHY_AFTER_SENTENCE = re.compile(r"(?<=[.!?] )\*\*(why)(?::\*\*|\*\*:)", re.I)
_CODE_SPAN = r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)"
_YES = re.compile(r"\W*(?:yes|true|always)\b", re.I)
_PROSE_FIELDS = ("rule", "why")  # these run on to the next label; the others end at a blank line


class Fields(NamedTuple):
    """The parts of a body. `Entry` explains them."""

    statement: str
    why: str
    when: str
    applies_to: list[str]
    forbid: str
    on_error: list[str]
    pinned: bool
    tags: list[str]


def read_fields(body: str, masked: str) -> Fields:
    """Take a body apart. A field that is given twice holds both values."""
    lead, values = _labelled_values(body, masked)
    texts = {name: "\n\n".join(parts) for name, parts in values.items()}
    why = texts.get("why", "")
    statement = texts.get("rule") or markdown.plain(lead)
    # Some teams write their entries as decision records, with Context and Decision paragraphs.
    if not values and (decision := _record_paragraph("Decision", lead)):
        statement, why = decision, _record_paragraph("Context", lead)
    elif not statement:
        statement = _record_paragraph("Decision", why) or why
    patterns = []
    for value in values.get("forbid", ()):
        patterns += _patterns(value)
    return Fields(
        statement=statement,
        why=why,
        when=one_line(texts.get("when", "")),
        applies_to=_globs(texts.get("applies to", "")),
        forbid="|".join(patterns),
        on_error=markdown.values(texts.get("on error", "")),
        pinned=bool(_YES.match(texts.get("pinned", ""))),
        tags=markdown.values(texts.get("tags", "")),
    )


def _labelled_values(body: str, masked: str) -> tuple[str, dict[str, list[str]]]:
    """Return the text before the first label, and the values of each label."""
    labels = list(LABEL.finditer(masked))
    if not any(_name_of(label) == "why" for label in labels):
        labels += _WHY_AFTER_SENTENCE.finditer(masked)
        labels.sort(key=lambda label: label.start())
    lead, *pieces = cut(body, [label.start() for label in labels])
    values = defaultdict(list)
    for label, piece in zip(labels, pieces):
        name, value = _name_of(label), piece[len(label[0]) :]
        if name in _PROSE_FIELDS:
            values[name].append(markdown.plain(value))
        else:
            values[name].append(markdown.unmarked(value).partition("\n\n")[0])
    return lead, values


def _name_of(label: re.Match[str]) -> str:
    return (label[1] or label[2]).lower().replace("_", " ").replace("-", " ")


def _record_paragraph(title: str, text: str) -> str:
    found = re.search(rf"(?ms)^[*]*{title}[*]*[:.][*]* (.+?)(?:\n\n|\Z)", text)
    return found[1] if found else ""


def _globs(value: str) -> list[str]:
    """Read `Applies to`. What follows the word "except" is excluded, and remarks are skipped."""
    has_remarks = "`" in value and re.search(r"[(\w]", re.sub(_CODE_SPAN, "", value))
    if not has_remarks:
        return markdown.values(value)
    globs = []
    sign = ""
    for token in re.finditer(rf"{_CODE_SPAN}|\b(?:except|excluding|not)\b|\n", value):
        if token[0].startswith("`"):
            globs += [sign + glob for glob in markdown.values(token[0])]
        elif token[0] == "\n":
            sign = ""
        else:
            sign = "!"
    return globs


def _patterns(value: str) -> list[str]:
    """Read `Forbid`: a bare line, code spans, a list or a fence. A remark after them is none."""
    lines = value.split("\n")
    if re.fullmatch(r"```\w*", lines[0].strip()):
        return [line for line in lines if line.strip() and not line.strip().startswith("```")]
    listed = [line.strip()[len("- ") :] for line in lines if re.match(r" *[-*] `", line)]
    if not listed and not lines[0].startswith("`"):
        return [lines[0]] if lines[0] else []
    patterns = []
    for line in listed or lines[:1]:
        patterns += _leading_spans(line)
    return patterns


def _leading_spans(line: str) -> list[str]:
    spans = []
    while found := re.match(_CODE_SPAN, line):
        spans += markdown.values(found[0])
        line = re.sub(r"^[ ,]*(?:or |and )?", "", line[found.end() :])
    return spans
