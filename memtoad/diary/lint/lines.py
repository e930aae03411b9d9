"""Findings at one line of a diary file, whether or not it is part of an entry."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator

from memtoad.diary.read.links import references
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.project import USUAL_FILES
from memtoad.text import markdown
from memtoad.text.lines import split_lines, with_newline
from memtoad.text.secrets import find_secret

_SHORTEST_SECRET = 8  # this spares searching blank lines and rules
_OPEN_FENCE = re.compile(r" *(?:````*[^`]*$|~~~)")  # the mask hides each fence that is closed

_HEX = re.compile(r"[0-9a-f]{7,}")  # git shortens a hash to no fewer than seven digits
_FULL_HASH = 40
_HASH_LEAD = 30  # characters that are sure to hold the words below
_BEFORE_HASH = re.compile(
    r"(?i)(?:\bcommit(?:ted)?s?|\b(?:fixed|landed|merged|see) (?:in|as)|\bsha)"
    r"[ :`(]+(?:as |in )?`?$"
)

_CHANGES_TITLE = (
    r"^[ #*-]*(?:files? (?:changed|modified|touched)|(?:changed|modified) files)[ *]*(?::|$)"
)
_FILE = r"`?[\w./-]+\.\w+"
_CHANGED = "added|changed|modified|updated|removed|deleted|created|edited"
_FILE_BULLET = rf"^ *[-*] +(?:(?:{_CHANGED}):? +{_FILE}\b.*|{_FILE}`? *)(?:\n|\Z)"
# One or two files may be the point of a note; three in a row are a list.
_CHANGE_LIST = re.compile(rf"(?im){_CHANGES_TITLE}|(?:{_FILE_BULLET}){{3}}")


def line_findings(diary: Diary, name: str) -> list[Finding]:
    """Return a file's findings. One within an entry has that entry as its subject."""
    text = with_newline(diary.texts[name])
    masked = markdown.mask(text)
    findings = [
        *_conflict_markers(name, text),
        *_faulty_lines(diary, name, text, masked),
        *_known_to_git(name, text, masked),
    ]
    entries = [entry for entry in diary.entries if entry.file == name]
    starts = [entry.line for entry in entries]

    def subject(line: int) -> str:
        above = bisect.bisect_right(starts, line)
        if above == 0:
            return ""
        entry = entries[above - 1]
        if line > entry.line + entry.text.count("\n"):
            return ""
        return entry.slug

    return [finding._replace(subject=subject(finding.line)) for finding in findings]


def _conflict_markers(name: str, text: str) -> Iterator[Finding]:
    message = "merge conflict marker. Run `merge`, or resolve the conflict by hand."
    for number in markdown.conflict_lines(text):
        yield Finding("error", "conflict_marker", message, name, number)


def _faulty_lines(diary: Diary, name: str, text: str, masked: str) -> Iterator[Finding]:
    start = 0
    for number, with_ending in enumerate(split_lines(text), 1):
        line = with_ending.removesuffix("\n")
        visible = masked[start : start + len(line)]
        start += len(with_ending)
        if kind := _unmarked_secret(line):
            advice = f"Remove it, or end the line with {markdown.ALLOW_SECRET}"
            yield Finding("error", "secret", f"this looks like {kind}. {advice}", name, number)
            continue  # the next finding would quote from the line
        for slug, certain in references(visible):
            if certain and slug.casefold() not in diary.by_key:
                message = f"no entry is called {slug}. Correct or remove the reference."
                yield Finding("warning", "dangling_reference", message, name, number)
        if _OPEN_FENCE.match(visible):
            message = "this code fence is never closed. Close it."
            yield Finding("warning", "unclosed_fence", message, name, number)


def _unmarked_secret(line: str) -> str | None:
    if len(line) < _SHORTEST_SECRET or markdown.ALLOW_SECRET in line:
        return None
    return find_secret(line)


def _known_to_git(name: str, text: str, masked: str) -> Iterator[Finding]:
    places = []
    for found in filter(_is_hash, _HEX.finditer(masked)):
        places.append((found.start(), "commit_hash", "a commit hash"))
    for found in _CHANGE_LIST.finditer(masked):
        places.append((found.end() - 1, "change_list", "a list of changes"))
    advice = (
        "why the work was done"
        if USUAL_FILES.counterpart(name) == USUAL_FILES.session
        else "the reason"
    )
    number = 1
    counted = 0  # counting from the top for each place would take quadratic time
    for offset, code, what in sorted(places):
        number += text.count("\n", counted, offset)
        counted = offset
        message = f"{what} repeats what git knows. Keep only {advice}."
        yield Finding("warning", code, message, name, number)


def _is_hash(found: re.Match[str]) -> bool:
    digits = found[0]
    if len(digits) == _FULL_HASH:
        return True
    if digits.isdigit() or digits.isalpha():  # a number, or a word such as "defaced"
        return False
    before = found.string[max(0, found.start() - _HASH_LEAD) : found.start()]
    return _BEFORE_HASH.search(before) is not None
