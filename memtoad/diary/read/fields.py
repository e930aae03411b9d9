"""Reading an entry's body: its statement, and labelled fields such as `**Why**:`."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from memtoad.text import markdown
from memtoad.text.lines import cut, one_line

LABEL = re.compile(rf"^[ \t]*{markdown.FIELD}", re.M)
_WHY_AFTER_SENTENCE = re.compile(r"(?<=[.!?] )\*\*(why)(?::\*\*|\*\*:)", re.I)
_LITERAL_LINE = r"(?m)^\*\*(?:On error|Forbid|Forbid command)\*\*: `.*"
_CODE_SPAN = r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)"
_YES = re.compile(r"\W*(?:yes|true|always)\b", re.I)
PROSE_FIELDS = ("rule", "why")  # these run on to the next label; the others end at a blank line


class Fields(NamedTuple):
    """The parts of a body. `Entry` explains them."""

    statement: str
    why: str
    when: str
    applies_to: list[str]
    forbid: str
    forbid_command: str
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
    has_prose_label = any(name in values for name in PROSE_FIELDS)
    if not has_prose_label and (decision := _record_paragraph("Decision", lead)):
        statement, why = decision, _record_paragraph("Context", lead)
    elif not statement:
        statement = _record_paragraph("Decision", why) or why
    return Fields(
        statement=statement,
        why=why,
        when=one_line(texts.get("when", "")),
        applies_to=_globs(texts.get("applies to", "")),
        forbid=_any_of(values.get("forbid", [])),
        forbid_command=_any_of(values.get("forbid command", [])),
        on_error=markdown.values(texts.get("on error", "")),
        pinned=bool(_YES.match(texts.get("pinned", ""))),
        tags=markdown.values(texts.get("tags", "")),
    )


def labels(masked: str) -> list[re.Match[str]]:
    """Find the labels in a body, in their order."""
    found = list(LABEL.finditer(masked))
    if not any(name_of(label) == "why" for label in found):
        prose = re.sub(_LITERAL_LINE, lambda line: " " * len(line[0]), masked)
        found += _WHY_AFTER_SENTENCE.finditer(prose)
        found.sort(key=lambda label: label.start())
    return found


def _labelled_values(body: str, masked: str) -> tuple[str, dict[str, list[str]]]:
    """Return the text before the first label, and the values of each label."""
    found = labels(masked)
    lead, *pieces = cut(body, [label.start() for label in found])
    values = defaultdict(list)
    for label, piece in zip(found, pieces):
        name, value = name_of(label), piece[len(label[0]) :]
        if name in PROSE_FIELDS:
            values[name].append(markdown.plain(value))
        else:
            values[name].append(markdown.unmarked(value).partition("\n\n")[0])
    return lead, values


def name_of(label: re.Match[str]) -> str:
    """Return the field that a label starts, such as `applies to`."""
    return (label[1] or label[2]).lower().replace("_", " ").replace("-", " ")


def find_record(title: str, text: str) -> re.Match[str] | None:
    """Find a paragraph such as `**Decision.** ...`. Its text is group 1."""
    return re.search(rf"(?ms)^[*]*{title}[*]*[:.][*]* (.+?)(?:\r?\n\r?\n|\Z)", text)


def _record_paragraph(title: str, text: str) -> str:
    found = find_record(title, text)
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


def _any_of(values: list[str]) -> str:
    """Join the patterns of a field that may be given more than once."""
    patterns = []
    for value in values:
        patterns += _patterns(value)
    return "|".join(patterns)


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
