"""Reading an entry's body: its statement, and labelled fields such as `**Why**:`."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from memtoad.text import markdown
from memtoad.text.lines import cut, one_line

LABEL = re.compile(rf"^[ \t]*{markdown.FIELD}", re.M)
_WHY_AFTER_SENTENCE = re.compile(r"(?<=[.!?] )\*\*(why)(?::\*\*|\*\*:)", re.I)
_JOINED = re.compile(markdown.JOINED_FIELD)
# What people put where a template asks for a pattern and they have none.
_NO_PATTERN = re.compile(
    r"[*_(]*(?:none|n/?a|no|nothing|tbd|[-–—]+)[*_).]*(?: [-–—(].*| yet\.?)?", re.I
)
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
        when=_phrase(texts.get("when", "")),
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
    if " **" not in masked:  # few entries have a label within a line
        return found
    prose = markdown.mask_spans(masked)
    if not any(name_of(label) == "why" for label in found):
        found += _WHY_AFTER_SENTENCE.finditer(prose)
    ends = {label.end() for label in found}  # in a list item, a label is found both ways
    found += [label for label in _JOINED.finditer(prose) if label.end() not in ends]
    found.sort(key=lambda label: label.start())
    return _without_mentions(found, prose)


def _without_mentions(found: list[re.Match[str]], prose: str) -> list[re.Match[str]]:
    """A label within a line counts if a formatter can have joined it there.

    That is so after another short field, or when it has a pattern in backticks.
    """
    kept: list[re.Match[str]] = []
    for label in found:
        after_short_field = (
            bool(kept)
            and name_of(kept[-1]) not in PROSE_FIELDS
            and "\n\n" not in prose[kept[-1].end() : label.start()]
        )
        has_pattern = prose.startswith((" `", "\n`"), label.end())
        if label.re is not _JOINED or after_short_field or has_pattern:
            kept.append(label)
    return kept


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


def bare_patterns(body: str) -> list[str]:
    """Return the values of a guard's fields that are not in backticks."""
    _, values = _labelled_values(body, markdown.mask(body))
    bare = []
    for name in ("applies to", "forbid", "forbid command"):
        for value in values.get(name, []):
            if "`" not in value and not _NO_PATTERN.fullmatch(value):
                bare.append(value)
    return bare


def find_record(title: str, text: str) -> re.Match[str] | None:
    """Find a paragraph such as `**Decision.** ...`. Its text is group 1."""
    return re.search(rf"(?ms)^[*]*{title}[*]*[:.][*]* (.+?)(?:\r?\n\r?\n|\Z)", text)


def _record_paragraph(title: str, text: str) -> str:
    found = find_record(title, text)
    return found[1] if found else ""


def _globs(value: str) -> list[str]:
    """Read `Applies to`. What follows the word "except" is excluded, and remarks are skipped."""
    has_remarks = "`" in value and re.search(r"[(\w]", re.sub(markdown.CODE_SPAN, "", value))
    if not has_remarks:
        if "`" not in value:  # a formatter escapes the stars of a bare pattern
            value = re.sub(r"\\([*_])", r"\1", value)
        return markdown.values(value)
    globs = []
    sign = ""
    for token in re.finditer(
        rf"{markdown.CODE_SPAN}|\b(?:except|excluding|not)\b|\)|\n(?= *[-*] )", value
    ):
        if token[0].startswith("`"):
            globs += [sign + glob for glob in markdown.values(token[0])]
        elif token[0] in (")", "\n"):  # not any line break, since a formatter makes its own
            sign = ""
        else:
            sign = "!"
    return globs


def _phrase(value: str) -> str:
    """Read a field of one line. It follows a label, so even its first word is within the line."""
    return markdown.plain_labels(f": {one_line(value)}").removeprefix(": ")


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
        is_pattern = lines[0] and not _NO_PATTERN.fullmatch(lines[0].strip())
        return [lines[0]] if is_pattern else []
    patterns = []
    for line in listed or [" ".join(lines)]:  # a formatter may have wrapped a row of spans
        patterns += _leading_spans(line)
    return patterns


def _leading_spans(line: str) -> list[str]:
    spans = []
    while found := re.match(markdown.CODE_SPAN, line):
        spans += markdown.values(found[0])
        line = re.sub(r"^[ ,]*(?:or |and )?", "", line[found.end() :])
    return spans
