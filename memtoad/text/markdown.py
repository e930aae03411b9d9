"""The little markdown that the diary relies on. Every split here joins back to the same text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from memtoad.text.lines import BOM, cut, line_numbers, split_lines, with_newline

ALLOW_SECRET = "<!-- memtoad:allow-secret -->"
DIGESTS_START = "<!-- memstore:digests:start -->"
DIGESTS_END = "<!-- memstore:digests:end -->"
LIST_MARKER = r"(?:[-*+]|\d{1,9}[.)])"

# How the prose at the top of the two entry files begins.
PREAMBLE_OPENING = "(?:Design principles and the reasoning|Anti-patterns, failure modes)"

_BOLD = r"(?:\*\*|__)"
_SHORT_NAMES = r"when|applies[ _-]to|forbid(?:[ _-]command)?|on[ _-]error|pinned|tags"
_FIELD_NAME = rf"(?i:(rule|why|{_SHORT_NAMES}))"
_LABEL_END = rf"(?::{_BOLD}|{_BOLD}[ \t]*[:—–-]|{_BOLD}(?=[ \t\r]*$))"
# A field's label: `**Why**:`, `**Why:**` or `- __Why__ -`, with the name in group 1. Only the
# two commonest also count without bold, in group 2.
FIELD = rf"(?:[-*][ \t]+)?(?:{_BOLD}{_FIELD_NAME}{_LABEL_END}|(Rule|Why|WHY):)"
# The same within a line, where a formatter has joined fields. An escaped list item is none.
_WITHIN_LINE = r"(?<=\S )(?<!\s\\[-*] )(?<!^\\[-*] )"
_SHORT_LABEL = rf"\*\*(?i:({_SHORT_NAMES}))(?::\*\*|\*\*:)"
JOINED_FIELD = _WITHIN_LINE + _SHORT_LABEL
CODE_SPAN = r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)"

_HIDDEN = "\0"  # what `mask` puts in place of quoted text; no diary file may hold it
_FENCE_INDENT = 3  # a fence that is indented more than this, beyond its opener, is content
_LONGEST_RULE = 200  # looking further back for a line's start would be quadratic
_FENCE = rf"(?:{LIST_MARKER}[ \t]+)?(````*(?=[^`\n]*$)|~~~+)"
# With `^` in place of the newline, a search takes four times as long.
_OPENER = re.compile(rf"\n(?:[ \t]*{_FENCE}| ? ? ?(<!--))", re.M)
_USUAL_GAP = "\n\n---\n\n"  # it follows nearly every entry, and needs no look at its lines
_LINE_END = re.compile(r"[\r\n]")
_BLANK_OR_RULE = re.compile(r"[ \t]*(?:(?:-{3,}|\*{3,}|_{3,})[ \t]*)?")
# How a line starts if the reader would take it for more than text.
_STRUCTURES = (
    r"#{1,6}(?:\s|$)",  # a heading
    r"[-*_=]{3,}[ \t]*$",  # a rule, or a heading's underline
    r"[<>|]{7}",  # a conflict marker
    r"<!--",
    rf"(?:{LIST_MARKER}[ \t]+)?(?:```(?=`*[^`\n]*$)|~~~)",  # a fence that is never closed
    r"(?i:\*\*last updated)",
    FIELD,
    PREAMBLE_OPENING,
)
# A line that already has backslashes gets one more, so that removing one gives it back.
_STRUCTURE = rf"\\*(?:{'|'.join(_STRUCTURES)})"

_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}  # YAML and TOML


class Section(NamedTuple):
    """A part of a file, and the number of the line at which it starts."""

    text: str
    line: int


def mask(text: str) -> str:
    """Return a copy of the same length with code fences and long comments blanked out.

    Structure is looked for in the mask, so a quoted heading or marker never counts. A fence that
    is never closed hides nothing.
    """
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)  # `^` and `$` know only LF
    text = text.replace("\xa0", " ")  # text pasted from a web page has non-breaking spaces
    if not ("```" in text or "~~~" in text or "<!--" in text):
        return text
    text = "\n" + text  # so that the first line starts like any other
    pieces = []
    copied = len("\n")
    position = 0
    never_closed: set[str] = set()  # searching again for each of these would be quadratic
    while opener := _OPENER.search(text, position):
        token = opener[1] or opener[2]
        position = opener.end()
        if token in never_closed:
            continue
        start = position - len(token)
        indent = start - opener.start() - len("\n")
        end = _quotation_end(text, token, start, indent)
        if end is None:
            never_closed.add(token)
        elif "\n" in text[start:end]:  # a comment on one line is one of our markers
            pieces += [text[copied:start], _HIDDEN * (end - start)]
            copied = position = end
    return "".join(pieces) + text[copied:]


def _quotation_end(text: str, token: str, start: int, indent: int) -> int | None:
    """Return where a quotation ends: None if none ever will, `start` if this one was left open."""
    if token == "<!--":
        end = text.find("-->", start)
        return None if end < 0 else end + len("-->")
    fence = re.compile(rf"^(?P<indent>[ \t]*){token}{token[0]}*(?P<language>[^`\r\n]*)", re.M)
    for line in fence.finditer(text, start + len(token)):
        if len(line["indent"]) > indent + _FENCE_INDENT:
            continue
        if not line["language"].strip():
            return line.end()
        if text.find("\n## ", start, line.start()) >= 0:
            return start  # a heading and then a new opener: the writer forgot to close this one
    return None


def sections(text: str) -> list[str]:
    """Return the preamble and then each `##` section. A digest region is one section."""
    unmarked_text = text.removeprefix(BOM)
    # With a newline in front, the offset of each "\n" is that of the next line in the text.
    masked = "\n" + mask(unmarked_text)
    offsets = [found.start() for found in re.finditer(r"\n {0,3}##[ \t]", masked)]
    start = masked.find("\n" + DIGESTS_START)
    if start >= 0 and (end := masked.find("\n" + DIGESTS_END, start)) >= 0:
        offsets = sorted([start, *(at for at in offsets if not start < at < end)])
    shift = len(text) - len(unmarked_text)
    return cut(text, [at + shift for at in offsets])


def numbered_sections(text: str) -> list[Section]:
    """Return the `sections` with their places, and with LF for every line ending."""
    numbered = []
    line = 1
    for section in sections(with_newline(text)):
        numbered.append(Section(section, line))
        line += section.count("\n")
    return numbered


def split_heading(section: str) -> tuple[str, str]:
    """Return the first line, and the rest from that line's ending on."""
    ending = _LINE_END.search(section)
    if not ending:
        return section, ""
    return section[: ending.start()], section[ending.start() :]


def split_gap(section: str) -> tuple[str, str]:
    """Return the content, and the blank lines and rules that follow it."""
    end = len(section.removesuffix(_USUAL_GAP))
    while end and section[end - 1] in "\r\n \t-*_":
        nearest = max(0, end - _LONGEST_RULE)
        ending = max(section.rfind("\n", nearest, end), section.rfind("\r", nearest, end))
        if not _BLANK_OR_RULE.fullmatch(section, ending + 1, end):
            break
        end = max(ending, 0)
    return section[:end], section[end:]


def without_gap(section: str) -> str:
    """Return the content alone."""
    content, _ = split_gap(section)
    return content


def conflict_lines(text: str) -> list[int]:
    """Return the lines at which git's conflict markers open or close."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return []
    text = with_newline(text.removeprefix(BOM))
    markers = re.finditer(r"(?m)^(?:<{7,}|>{7,})(?: |$)", mask(text))
    return list(line_numbers(text, [marker.start() for marker in markers]))


def escape(text: str) -> str:
    """Put a backslash before each line that would be read as structure. `plain` undoes it."""
    text = with_newline(text).strip()
    lines = re.finditer(rf"(?m)^[ \t]*(?={_STRUCTURE})", _mask_fences(text))
    return escape_labels(_with_backslashes(text, lines))


def escape_labels(text: str) -> str:
    """Put a backslash before each label within a line. `plain_labels` undoes it."""
    labels = re.finditer(rf"{_WITHIN_LINE}(?=\\*{_SHORT_LABEL})", mask_spans(_mask_fences(text)))
    return _with_backslashes(text, labels)


def plain(text: str) -> str:
    """Return stored text as its author gave it."""
    text = unmarked(with_newline(text))
    if "\\" not in text:
        return text
    text = plain_labels(text)
    lines = re.finditer(rf"(?m)^[ \t]*(?=\\{_STRUCTURE})", _mask_fences(text))
    return _without_backslashes(text, lines)


def plain_labels(text: str) -> str:
    """Take one backslash off each label within a line."""
    if "\\**" not in text:
        return text
    labels = re.finditer(rf"{_WITHIN_LINE}(?=\\+{_SHORT_LABEL})", mask_spans(_mask_fences(text)))
    return _without_backslashes(text, labels)


def _with_backslashes(text: str, places: Iterable[re.Match[str]]) -> str:
    return "\\".join(cut(text, [place.end() for place in places]))


def _without_backslashes(text: str, places: Iterable[re.Match[str]]) -> str:
    first, *escaped = cut(text, [place.end() for place in places])
    return first + "".join(piece.removeprefix("\\") for piece in escaped)


def unmarked(text: str) -> str:
    """Return text without the markers that allow a secret."""
    return text.replace(f" {ALLOW_SECRET}", "").strip()


def mask_spans(text: str) -> str:
    """Return a copy of the same length in which inline code is all backticks."""
    return re.sub(CODE_SPAN, lambda span: "`" * len(span[0]), text)


def _mask_fences(text: str) -> str:
    """Mask only the fences: comments in someone's text get escaped, so they hide nothing."""
    disguise = "<!\1-"
    return mask(text.replace("<!--", disguise)).replace(disguise, "<!--")


def hang(lead: str, text: str, indent: int = 0) -> str:
    """Write escaped `text` after `lead`, indenting its other lines. A fence gets its own line."""
    first_line = text.partition("\n")[0]
    joint = "\n" if "```" in first_line or "~~~" in first_line else " "
    return re.sub(r"\n(?=[^\n])", "\n" + " " * indent, lead + joint + text)


def code_span(text: str) -> str:
    """Quote one line as inline code, whatever it holds."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    ticks = "`" * (longest_run + 1)
    if text[:1] in "` " or text[-1:] in "` ":
        text = f" {text} "  # markdown takes one space off each end
    return ticks + text + ticks


def values(text: str) -> list[str]:
    """Read a list whose values are code spans, or are separated by commas or lines."""
    if not text:  # most entries lack most fields
        return []
    span = r"(?<!`)(?P<ticks>`+)(?!`)(?P<quoted>.+?)(?<!`)(?P=ticks)(?!`)"
    filler = r"^[-*] |^(?:and|or|[-*.;])$"  # a bullet, or what joins two spans
    found = []
    for token in re.finditer(rf"{span}|[^,`\n]+", text):
        quoted = token["quoted"]
        if quoted is None:
            if bare := re.sub(filler, "", token[0].strip()):
                found.append(bare)
        elif quoted.startswith(" ") and quoted.endswith(" "):
            found.append(quoted[1:-1])
        else:
            found.append(quoted)
    return found


class Document(NamedTuple):
    """`front + body` is the whole text, and `fields` is what stands between the two fences."""

    front: str
    fields: str
    body: str


def split_front_matter(text: str) -> Document:
    """Take the front matter off. A fence that is never closed is part of the body."""
    lines = split_lines(text)
    bare = [line.removeprefix(BOM).rstrip() for line in lines]
    opening = next((number for number, line in enumerate(bare) if line), None)
    if opening is not None and bare[opening] in _CLOSERS:
        for closing in range(opening + 1, len(lines)):
            if bare[closing] in _CLOSERS[bare[opening]]:
                return Document(
                    front="".join(lines[: closing + 1]),
                    fields="".join(lines[opening + 1 : closing]),
                    body="".join(lines[closing + 1 :]),
                )
    return Document(front="", fields="", body=text)
