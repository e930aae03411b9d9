"""Text in a diary file that reaches no agent, because it is part of no entry, note or item."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memtoad.diary.model import Entry
from memtoad.diary.read import fields, session
from memtoad.diary.read.entries import FRAME_SECTIONS, digests, entry_content, is_entry
from memtoad.diary.read.headings import heading_parts
from memtoad.diary.read.starter import is_starter
from memtoad.findings import Finding
from memtoad.project import is_session_file
from memtoad.text import markdown
from memtoad.text.lines import BOM, one_line, with_newline
from memtoad.text.markdown import Section, split_front_matter

_INTRODUCTION = 700  # characters; more prose than this above the entries is content
_QUOTED = 50  # enough to find the place by
# The introductions that Memtoad and the original put into a file.
_KNOWN_INTRODUCTION = re.compile(
    rf"{markdown.PREAMBLE_OPENING}|Choices that would surprise|What the documentation could not"
    r"|Most recent|Add an entry|(?:> )?Read the \W*Index"
)
# A title, a rule, a comment, a date line, a placeholder, or a line of a table of contents.
_FRAME_LINE = re.compile(
    r"\s*(?:# .*|[-*_=]{3,}|<!--.*-->|[*_]*(?i:last updated|state updated|last full review).*"
    rf"|_(?:No|Nothing) [\w ]+ yet\..*_|{markdown.LIST_MARKER} \[[^\]]*\]\([^)]*\).*|\0*)\s*"
)
_STRUCTURED = re.compile(rf"\s*(?:{markdown.LIST_MARKER} |#+ |\||\*\*)")
_STRAY_HEADING = re.compile(r"(?m)^(?:[ \t]+## |##[^\s#]|# |#{3,} ).*\(.*(?:19|20)\d\d.*\)")
_SAYS_NONE = r"(?i)\W*(?:none|nothing|no open|deferred work)\b"
_AS_ENTRY = (
    "Put it under a `## short-claim` heading, or move it to another file and run "
    "`memtoad import markdown` on that."
)
_AS_NOTE = "Move it under Current State, Most Recent Sessions or, as a list item, Open Items."

_GUARD_FIELDS = ("forbid", "forbid command", "applies to")
_GUARD_WORDS = r"forbid\w*(?: (?:pattern|regex|line|cmd|command)s?)?|appl(?:y|ies)(?: to)?"
_LIKENESS = 0.8  # one slip in the shortest of them
# Up to three words, in any dress, and then a colon or code.
_ANY_LABEL = re.compile(
    r"(?m)^(?P<dress>[ \t>#*_`+|\d.)-]{0,12})(?P<name>[A-Za-z]+(?:[ _-]{1,3}[A-Za-z]+){0,2})"
    r"(?: ?\(\w+\))?(?P<end>`?[*_ ]{0,4}[:：=|—–-]|[*_]{0,2}(?=\s{1,4}[`\0]))"
    r"(?=[*_\s-]{0,8}(?P<value>.*))"
)
_AS_GUARD = (
    "Within an entry, write `**Applies to**:`, `**Forbid**:` or `**Forbid command**:`, "
    "and on the same line the patterns, each in backticks."
)


def unread_guards(entry: Entry) -> list[Finding]:
    """Warn of each line of an entry that looks like part of a guard, and is not read as one."""
    masked = markdown.mask(entry.text)
    labels = fields.labels(masked)
    starts = [label.start() for label in labels]
    read = {masked.rfind("\n", 0, start) + 1 for start in starts}
    places = [start for start in _guard_like(masked) if start and start not in read]
    for label, end in zip(labels, [*starts[1:], len(masked)]):
        name = fields.name_of(label)
        if name in _GUARD_FIELDS and fields.has_unread_value(name, entry.text[label.end() : end]):
            places.append(label.start())
    lines = [entry.line + entry.text.count("\n", 0, place) for place in sorted(places)]
    message = f"{entry.slug} has a line that is not read as the guard it looks like. {_AS_GUARD}"
    return [
        Finding("warning", "unread_guard", message, entry.file, line, entry.slug) for line in lines
    ]


def stray_guards(name: str, text: str) -> Iterator[Finding]:
    """Warn of each guard in a part of a file that holds no entries."""
    message = "this guard is in no decision or lesson, so it guards nothing. Move it into one."
    for section, line in markdown.numbered_sections(with_newline(text.removeprefix(BOM))):
        if is_session_file(name) or _is_frame(section):
            for number, each in enumerate(markdown.mask(section).split("\n"), line):
                if "forbid" in each.lower() and any(True for _ in _guard_like(each)):
                    yield Finding("warning", "unread_guard", message, name, number)


def _guard_like(masked: str) -> Iterator[int]:
    """Yield where lines start with a guard's label, or nearly. Prose has the same words."""
    import difflib  # a hook that builds the index loads this module, and never comes here

    for found in _ANY_LABEL.finditer(masked):
        name = re.sub("[_-]", " ", found["name"].lower())
        is_bold = "**" in found["dress"]
        has_colon = found["end"].endswith((":", "："))
        if found["value"].startswith(("`", "\0")):
            is_label = has_colon or is_bold or "#" in found["dress"] or name in _GUARD_FIELDS[:2]
        else:
            is_code = bool(re.search(r"[\\*]|\w[/(]|^\S+$", found["value"]))
            is_label = has_colon and (is_code or name in _GUARD_FIELDS[:2])
        if is_label and (
            re.fullmatch(_GUARD_WORDS, name)
            or difflib.get_close_matches(name, _GUARD_FIELDS, cutoff=_LIKENESS)
        ):
            yield found.start()


def unread_text(name: str, text: str) -> list[Finding]:
    """Return a warning for each stretch of a diary file that the reader passes over."""
    text = text.removeprefix(BOM)
    preamble, *sections = markdown.numbered_sections(text)
    if is_session_file(name):
        places, advice = unread_in_session(preamble, sections), _AS_NOTE
    else:
        places, advice = unread_in_preamble(preamble, is_alone=not sections), _AS_ENTRY
        for section in sections:
            places += unread_among_entries(section)
    lines = with_newline(text).split("\n")
    findings = []
    for line in places:
        start = one_line(lines[line - 1], _QUOTED)
        message = f'the text from "{start}" is not read as it is meant. {advice}'
        findings.append(Finding("warning", "unread_text", message, name, line))
    return findings


def unread_in_preamble(preamble: Section, *, is_alone: bool) -> list[int]:
    """Return the line from which the text above the first section is more than an introduction."""
    document = split_front_matter(preamble.text.removeprefix(BOM))
    line = preamble.line + document.front.count("\n")
    return list(_beyond_introduction(document.body, line, is_alone=is_alone))


def unread_among_entries(section: Section) -> Iterator[int]:
    """Yield the lines at which unread text starts, in one section of an entry file."""
    text, line = section
    if text.startswith(markdown.DIGESTS_START):
        yield from (digest.line for digest in digests(text, line) if not digest.text)
        yield from _after(text, text.find(markdown.DIGESTS_END), line)
    elif is_entry(text):
        content = entry_content(text)
        yield from _stray_headings(content, line)
        yield from _after(text, len(content), line)
    elif not _is_frame(text):
        yield from _first_text(text.partition("\n")[2], line + 1)


def unread_in_session(preamble: Section, sections: list[Section]) -> list[int]:
    """Return the lines at which unread text starts in the session file."""
    lines = []
    if not any(is_starter(section.text) for section in (preamble, *sections)):
        lines = unread_in_preamble(preamble, is_alone=not sections)
    has_state = False
    for text, line in sections:
        holds = session.role(text)
        body = text.partition("\n")[2]
        is_read = holds is not None and not (holds == "state" and has_state)
        if holds == "items":
            has_items = any(map(session.ITEM.match, session.item_pieces(body)))
            is_read = has_items or bool(re.match(_SAYS_NONE, body))
        if not is_read and not _is_frame(text) and any(_first_text(body, line)):
            lines.append(line)
        has_state = has_state or (holds == "state" and bool(markdown.without_gap(body)))
    return lines


def _is_frame(section: str) -> bool:
    name, _ = heading_parts(markdown.split_heading(section)[0])
    return name.casefold() in FRAME_SECTIONS


def _after(section: str, end: int, line: int) -> Iterator[int]:
    """Look at what follows an entry or the digests. A stray introduction is harmless."""
    if end < len(section.rstrip("\n-")):  # nearly always, only a rule follows
        yield from _beyond_introduction(section[end:], line + section.count("\n", 0, end))


def _beyond_introduction(text: str, line: int, *, is_alone: bool = False) -> Iterator[int]:
    """Some prose may introduce a file, unless nothing follows it. Lists and tables are content."""
    prose = 0
    in_known_paragraph = False
    for number, each in enumerate(markdown.mask(text).split("\n"), line):
        in_known_paragraph = bool(each and (in_known_paragraph or _KNOWN_INTRODUCTION.match(each)))
        if in_known_paragraph or _FRAME_LINE.fullmatch(each) or each.startswith("[Entries added"):
            continue
        prose += len(each)
        if is_alone or prose > _INTRODUCTION or _STRUCTURED.match(each):
            yield number
            return


def _first_text(text: str, line: int) -> Iterator[int]:
    return _beyond_introduction(text, line, is_alone=True)


def _stray_headings(content: str, line: int) -> Iterator[int]:
    """Find a dated slug under the wrong kind of heading, which joins the entry above it."""
    if "#" not in content.lstrip("# "):  # this spares masking most entries
        return
    for found in _STRAY_HEADING.finditer(markdown.mask(content)):
        name, _ = heading_parts(found[0])
        if found.start() and re.fullmatch(r"\w+(?:-\w+)+", name):
            yield line + content.count("\n", 0, found.start())
