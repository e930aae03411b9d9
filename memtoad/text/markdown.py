"""The little markdown that the diary relies on. Every split here joins back to the same text."""

from __future__ import annotations

import re

from memtoad.text.lines import BOM, cut, with_newline

ALLOW_SECRET = "<!-- memtoad:allow-secret -->"
DIGESTS_START = "<!-- memstore:digests:start -->"
DIGESTS_END = "<!-- memstore:digests:end -->"
LIST_MARKER = r"(?:[-*+]|\d{1,9}[.)])"
FIELD = (
    r"(?:[-*][ \t]+)?(?:(?:\*\*|__)(?i:(rule|why|when|applies[ _-]to|forbid|tags))"
    r"(?::(?:\*\*|__)|(?:\*\*|__)[ \t]*[:—–-]|(?:\*\*|__)(?=[ \t\r]*$))|(Rule|Why|WHY):)"
)

_RULE_WIDTH = 200
_FENCE = rf"(?:{LIST_MARKER}[ \t]+)?(````*(?=[^`\n]*$)|~~~+)"
_OPENER = re.compile(rf"^[ \t]*{_FENCE}|^ ? ? ?(<!--)", re.M)
_CONFLICT = re.compile(r"^(?:<{7,}|>{7,})(?: |\r?$)", re.M)
_BREAK = re.compile(r"[ \t]*(?:(?:-{3,}|\*{3,}|_{3,})[ \t]*)?")
_STRUCTURE = (
    r"\\*(?:#{1,6}(?:\s|$)|[-*_=]{3,}[ \t]*$|[<>|]{7}|<!--|"
    rf"(?:{LIST_MARKER}[ \t]+)?(?:```(?=`*[^`\n]*$)|~~~)|(?i:\*\*last updated)|{FIELD})"
)


def mask(text: str) -> str:
    """Return a copy of the same length with code fences and long comments blanked out.

    Structure is looked for in the mask, so a quoted heading or marker never counts. A fence that
    is never closed hides nothing.
    """
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    text = text.replace("\xa0", " ")  # text pasted from a web page has non-breaking spaces
    if not ("```" in text or "~~~" in text or "<!--" in text):
        return text
    pieces, done, position = [], 0, 0
    unclosed: set[str] = set()
    while opener := _OPENER.search(text, position):
        token = opener[1] or opener[2]
        start, position = opener.end() - len(token), opener.end()
        end = -1 if token in unclosed else _closing(text, token, start, start - opener.start())
        if end < 0:
            unclosed.add(token)
        elif text.find("\n", start, end) >= 0:
            pieces += [text[done:start], "\0" * (end - start)]
            done = position = end
    return "".join(pieces) + text[done:]


def _closing(text: str, token: str, start: int, indent: int) -> int:
    """Return where a quotation ends: -1 if none ever will, `start` if this one was left open."""
    if token == "<!--":
        end = text.find("-->", start)
        return end + 3 if end >= 0 else -1
    fence = re.compile(rf"^([ \t]*){token}{token[0]}*([^`\r\n]*)", re.M)
    for line in fence.finditer(text, start + len(token)):
        if len(line[1]) > indent + 3:
            continue
        if not line[2].strip():
            return line.end()
        if text.find("\n## ", start, line.start()) >= 0:
            return start  # a heading and then a new opener: the writer forgot to close this one
    return -1


def sections(text: str) -> list[str]:
    """Return the preamble and then each `##` section. A digest region is one section."""
    skip = int(text.startswith(BOM))
    masked = "\n" + mask(text[skip:])
    offsets = [found.start() for found in re.finditer(r"\n ?##[ \t]", masked)]
    start = masked.find("\n" + DIGESTS_START)
    end = masked.find("\n" + DIGESTS_END, start) if start >= 0 else -1
    if end >= 0:
        offsets = sorted([start, *(at for at in offsets if not start < at < end)])
    return cut(text, [at + skip for at in offsets])


def split_heading(section: str) -> tuple[str, str]:
    """Return the first line, and the rest from that line's ending on."""
    ending = re.search(r"[\r\n]|$", section)
    assert ending
    return section[: ending.start()], section[ending.start() :]


def split_gap(section: str) -> tuple[str, str]:
    """Return the content, and the blank lines and rules that follow it."""
    end = len(section)
    while end:
        start = max(section.rfind(ending, max(0, end - _RULE_WIDTH), end) for ending in "\r\n")
        if not _BREAK.fullmatch(section, start + 1, end):
            break
        end = max(start, 0)
    return section[:end], section[end:]


def without_gap(section: str) -> str:
    """Return the content alone."""
    return split_gap(section)[0]


def conflict_lines(text: str) -> list[int]:
    """Return the lines at which git's conflict markers open or close."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return []
    text = with_newline(text.removeprefix(BOM))
    lines, line, done = [], 1, 0
    for found in _CONFLICT.finditer(mask(text)):
        line += text.count("\n", done, found.start())
        done = found.start()
        lines.append(line)
    return lines


def escape(text: str) -> str:
    """Put a backslash before each line that would be read as structure. `plain` undoes it."""
    text = with_newline(text).strip()
    masked = _mask_fences(text)
    starts = [found.end() for found in re.finditer(rf"^[ \t]*(?={_STRUCTURE})", masked, re.M)]
    return "\\".join(cut(text, starts))


def unmarked(text: str) -> str:
    """Return text without the markers that allow a secret."""
    return text.replace(f" {ALLOW_SECRET}", "").strip()


def plain(text: str) -> str:
    """Return stored text as its author gave it."""
    text = unmarked(with_newline(text))
    if "\\" not in text:
        return text
    found = re.finditer(rf"^[ \t]*(?=\\{_STRUCTURE})", _mask_fences(text), re.M)
    first, *rest = cut(text, [each.end() for each in found])
    return first + "".join(piece[1:] for piece in rest)


def _mask_fences(text: str) -> str:
    """Mask only the fences: comments in someone's text get escaped, so they hide nothing."""
    masked = mask(text.replace("<!--", "<!\1-"))
    return masked.replace("<!\1-", "<!--")


def hang(lead: str, text: str, indent: int = 0) -> str:
    """Write escaped `text` after `lead`, indenting its other lines. A fence gets its own line."""
    first = text.partition("\n")[0]
    joined = lead + ("\n" if "```" in first or "~~~" in first else " ") + text
    return re.sub(r"\n(?=[^\n])", "\n" + " " * indent, joined)


def code_span(text: str) -> str:
    """Quote one line as inline code, whatever it holds."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " if text[:1] in "` " or text[-1:] in "` " else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def values(text: str) -> list[str]:
    """Read a list whose values are code spans, or are separated by commas or lines."""
    found = []
    for _, span, bare in re.findall(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|([^,`\n]+)", text):
        if span:
            found.append(span[1:-1] if span[0] == span[-1] == " " else span)
        elif value := re.sub(r"^[-*] |^(?:and|or|[-*.;])$", "", bare.strip()):
            found.append(value)
    return found
