"""Reading an entry's body: its statement, and labelled fields such as `**Why**:`."""

from __future__ import annotations

import re
from collections import defaultdict

from memtoad.text import markdown
from memtoad.text.lines import one_line

LABEL = re.compile(rf"^[ \t]*{markdown.FIELD}", re.M)
_WHY_AFTER_SENTENCE = re.compile(r"(?<=[.!?] )\*\*(why)(?::\*\*|\*\*:)", re.I)
_JOINED = re.compile(markdown.JOINED_FIELD)
# What people put where a template asks for a pattern and they have none.
_NO_PATTERN = re.compile(
    r"[*_(]*(?:none|n/?a|no|nothing|tbd|[-–—]+)[*_).]*(?: [-–—(].*| yet\.?)?", re.I
)
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,}) ?\w*\s*")
_ITEM = re.compile(rf" *{markdown.LIST_MARKER} +(?=`)")
YES = re.compile(r"\W*(?:yes|true|always)\b", re.I)
PROSE_FIELDS = ("rule", "why")  # these run on to the next label; the others end at a blank line


class Body:
    """An entry's body, taken apart. A field that is given twice holds both values."""

    def __init__(self, text: str, masked: str) -> None:
        found = labels(masked)
        starts = [*(label.start() for label in found), len(text)]
        self.lead = text[: starts[0]]
        self.texts: dict[str, list[str]] = defaultdict(list)  # what follows each label, by field
        for label, end in zip(found, starts[1:]):
            self.texts[name_of(label)].append(text[label.end() : end])

    def statement_and_why(self) -> tuple[str, str]:
        """Some teams write their entries as decision records, with Decision and Context parts."""
        has_labels = self.texts["rule"] or self.texts["why"]
        if not has_labels and find_record("Decision", self.lead):
            return _record_paragraph("Decision", self.lead), _record_paragraph("Context", self.lead)
        why = self._prose("why")
        statement = self._prose("rule") or markdown.plain(self.lead)
        return statement or _record_paragraph("Decision", why) or why, why

    def _prose(self, name: str) -> str:
        return "\n\n".join(map(markdown.plain, self.texts[name]))

    def short(self, name: str) -> str:
        """Return the value of a field that ends at a blank line."""
        return "\n\n".join(map(_first_paragraph, self.texts[name]))

    def pattern(self, name: str) -> str:
        """Join all the patterns of `Forbid` or `Forbid command`."""
        patterns = []
        for text in self.texts[name]:
            patterns += _patterns(_first_paragraph(text))
        if len(patterns) > 1:  # a flag such as `(?i)` would be invalid, or hold for them all
            patterns = [re.sub(r"^\(\?([ims]+)\)(.*)", r"(?\1:\2)", each) for each in patterns]
        return "|".join(patterns)


def _first_paragraph(text: str) -> str:
    return markdown.unmarked(text).partition("\n\n")[0]


def labels(masked: str) -> list[re.Match[str]]:
    """Find the labels in a body, in their order."""
    found = []
    start = 0
    for line in masked.split("\n"):  # a search would try every character, and take twice as long
        if line and (label := LABEL.match(masked, start)):
            found.append(label)
        start += len(line) + len("\n")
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


def name_of(label: re.Match[str]) -> str:
    """Return the field that a label starts, such as `applies to`."""
    return (label[1] or label[2]).lower().replace("_", " ").replace("-", " ")


def bare_patterns(body: str) -> list[str]:
    """Return the values of a guard's fields that are not in backticks."""
    texts = Body(body, markdown.mask(body)).texts
    bare = []
    for name in ("applies to", "forbid", "forbid command"):
        for value in map(_first_paragraph, texts[name]):
            if "`" not in value and not _NO_PATTERN.fullmatch(value):
                bare.append(value)
    return bare


def has_unread_value(name: str, text: str) -> bool:
    """Say whether the text after a guard's label goes on with patterns that the reader skips."""
    first, _, rest = markdown.unmarked(text).partition("\n\n")
    if sum(bool(_FENCE.fullmatch(line)) for line in first.split("\n")) == 1:
        return True  # a blank line in the fence has ended the field
    if _ITEM.match(rest) or re.fullmatch(markdown.CODE_SPAN, rest.partition("\n")[0]):
        return True
    has_spans = "`" in first and not _FENCE.match(first)
    if name == "applies to" or not has_spans or _NO_PATTERN.fullmatch(first):
        return False
    if _ITEM.match(first) and re.search(rf"\n{markdown.LIST_MARKER} +[^` ]", first):
        return True  # an item without backticks
    # A remark may quote code, but it stands in brackets, or after a dash or a word.
    outside = re.sub(r"\([^()]*\)|` [-–—] .*", "`", markdown.mask_spans(first))
    spans = re.findall(r"(?:^|[,;/|&]|\bor|\band)\s*`+", outside)
    patterns = _patterns(first)
    is_taken_whole = patterns == first.split("\n")[:1]  # with its backticks, as a bare pattern
    return is_taken_whole or len(spans) > len(patterns)


def find_record(title: str, text: str) -> re.Match[str] | None:
    """Find a paragraph such as `**Decision.** ...`. Its text is group 1."""
    return re.search(rf"(?ms)^[*]*{title}[*]*[:.][*]* (.+?)(?:\r?\n\r?\n|\Z)", text)


def _record_paragraph(title: str, text: str) -> str:
    found = find_record(title, text)
    return found[1] if found else ""


def read_globs(value: str) -> list[str]:
    """Read `Applies to`. What follows the word "except" is excluded, and remarks are skipped."""
    if not value:  # most entries lack most fields
        return []
    value = "\n".join(line for line in value.split("\n") if not _FENCE.fullmatch(line))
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


def read_phrase(value: str) -> str:
    """Read a field of one line. It follows a label, so even its first word is within the line."""
    return markdown.plain_labels(f": {one_line(value)}").removeprefix(": ")


def _patterns(value: str) -> list[str]:
    """Read `Forbid`: a bare line, code spans, a list or a fence. A remark after them is none."""
    lines = value.split("\n")
    if _FENCE.fullmatch(lines[0]):
        return [line for line in lines if line.strip() and not _FENCE.fullmatch(line)]
    listed = [line[item.end() :].strip() for line in lines if (item := _ITEM.match(line))]
    if not listed and not lines[0].startswith("`"):
        is_pattern = lines[0] and not _NO_PATTERN.fullmatch(lines[0].strip())
        return [lines[0]] if is_pattern else []
    patterns = []
    # A formatter may have wrapped a row of spans.
    for line in [lines[0], *listed] if listed else [" ".join(lines)]:
        patterns += _leading_spans(line)
    return patterns


def _leading_spans(line: str) -> list[str]:
    spans = []
    while found := re.match(markdown.CODE_SPAN, line):
        spans += markdown.values(found[0])
        line = re.sub(r"^[ ,;]*(?:or |and )?", "", line[found.end() :])
    return spans
