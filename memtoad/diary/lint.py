"""What `check` finds in a diary: in an entry, at a line, and among the paths that it cites."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator, Mapping

from memtoad.diary.advice import needs_why, vague_slugs, warning
from memtoad.diary.model import Entry
from memtoad.diary.read.entries import has_only_title
from memtoad.diary.read.fields import bare_patterns
from memtoad.diary.read.links import cited_files, fixed_starts, references
from memtoad.diary.read.unread import stray_guards, unread_text
from memtoad.diary.stale.marks import Gone, describe_all
from memtoad.diary.stale.paths import KnownPaths
from memtoad.diary.store import Diary
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad.findings import Finding
from memtoad.project import USUAL_FILES, Project
from memtoad.text import markdown
from memtoad.text.absence import without_absences
from memtoad.text.lines import one_line, split_lines, with_newline
from memtoad.text.secrets import find_secret

_HEADING_ROOM = 1024  # `save` limits the body, so what it accepts has to pass with its heading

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

_SHOWN_PATHS = 3  # enough to see what has moved
_FOREIGN_ENTRIES = 5  # more than these probably describe another repository
# Not `and/or`, a branch such as `origin/main`, or an address such as `example.com/a.js`.
_PATH_WITH_FOLDER = r"\.?[^./]+/(?:.+/|.*\.\w+)"


def lint(
    project: Project, diary: Diary, marks: Mapping[str, list[Gone]] | None = None
) -> list[Finding]:
    """Return the diary's errors and warnings, by file and line, with any stale `marks`."""
    marks = marks or {}
    findings = [*link_findings(diary), *vague_slugs(diary.entries)]
    findings += _dead_paths(project, diary, marks)
    findings += _stale_entries(diary, marks)
    for name in diary.texts:
        findings += line_findings(diary, name)
        text = diary.texts[name]
        findings += unread_text(name, text) or stray_guards(name, text)
    for entry in diary.entries:
        findings += entry_findings(entry)
    return sorted(findings, key=lambda finding: (finding.file, finding.line))


def _error(entry: Entry, code: str, message: str) -> Finding:
    return Finding("error", code, message, entry.file, entry.line, entry.slug)


def entry_findings(entry: Entry) -> Iterator[Finding]:
    """Yield what is wrong with an entry by itself."""
    if needs_why(entry):
        yield warning(entry, "missing_why", "has no Why. Say what was rejected or what went wrong.")
    if entry.is_active and (entry.forbid or entry.forbid_command):
        yield from _fragile_patterns(entry)
    if len(entry.text.encode()) > ENTRY_LIMIT + _HEADING_ROOM:
        message = f"{entry.slug} is over the 64 KB limit for an entry. Split or shorten it."
        yield _error(entry, "too_large", message)


def _fragile_patterns(entry: Entry) -> Iterator[Finding]:
    """Outside backticks, a formatter takes stars and underscores for emphasis, and wraps lines."""
    for value in bare_patterns(entry.body):
        if set(value) & set("*_\\\n"):
            advice = "which a markdown formatter may change, or has. Check it, and add backticks."
            yield warning(
                entry, "bare_pattern", f"has the bare pattern {one_line(value, 80)}, {advice}"
            )


def link_findings(diary: Diary) -> Iterator[Finding]:
    """Yield the slugs that are used twice, and the reversals that lead nowhere or two ways."""
    reversers: dict[str, Entry] = {}
    for entry in diary.entries:
        first = diary.by_key[entry.key]
        if first is not entry and not (first.digest or entry.digest):
            place = f"{first.file}:{first.line}"
            message = f"the slug {entry.slug} is also used at {place}. Rename one."
            finding = _error(entry, "duplicate_slug", message)
            if has_only_title(entry.text):  # two files may well have a section called Testing
                finding = finding._replace(level="warning")
            yield finding
        if entry.superseded_by and diary.successor(entry) is None:
            message = f"is superseded by {entry.superseded_by}, which does not exist. Correct it."
            yield warning(entry, "dangling_reference", message)
        if not entry.is_active:
            continue
        for slug in (*entry.reverses, *entry.supersedes):
            other = reversers.setdefault(slug.casefold(), entry)
            if other.key != entry.key:
                message = f"and {other.slug} both reverse {slug}. Reverse or retire one of them."
                yield warning(entry, "double_reversal", message)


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


def _stale_entries(diary: Diary, marks: Mapping[str, list[Gone]]) -> Iterator[Finding]:
    for key, gone in marks.items():
        message = f"may be stale: {describe_all(gone)}. Update or retire it."
        yield warning(diary.by_key[key], "stale", message)


def _dead_paths(
    project: Project, diary: Diary, marks: Mapping[str, list[Gone]]
) -> Iterator[Finding]:
    """Warn of each active entry that cites a path which the project lacks, and no mark names."""
    known = KnownPaths(project)
    foreign = []
    for entry in diary.entries:
        if not entry.is_active:
            continue
        gone = marks.get(entry.key, [])
        dead = [path for path in _dead_paths_of(entry, known) if not _is_marked(path, gone)]
        if not dead:
            continue
        shown = ", ".join(dead[:_SHOWN_PATHS])
        is_guarded = entry.forbid and set(dead) & set(fixed_starts(entry.applies_to))
        effect = ", so it guards nothing there yet" if is_guarded else ""
        message = f"cites {shown}, which this project does not have{effect}. Update or retire it."
        finding = warning(entry, "dead_path", message)
        if is_guarded or any(path.partition("/")[0] in known for path in dead):
            yield finding
        else:  # not even the top folder is here
            foreign.append(finding)
    if len(foreign) <= _FOREIGN_ENTRIES:
        yield from foreign
    else:  # a long list would go unread
        first, *others = foreign
        more = f"{len(others)} more entries cite folders that this project does not have."
        yield first._replace(message=f"{first.message} {more}")


def _dead_paths_of(entry: Entry, known: KnownPaths) -> list[str]:
    """Return the paths that an entry relies on in vain, in its prose or as the start of a glob."""
    paths = _with_folders(cited_files(entry.body))
    if any(path not in known for path in paths):  # which is rare, so only then are sentences read
        paths = _with_folders(cited_files(without_absences(entry.body)))
    paths += fixed_starts(entry.applies_to)
    return [path for path in dict.fromkeys(paths) if ".." not in path and path not in known]


def _is_marked(path: str, gone: list[Gone]) -> bool:
    """A mark has one spelling of a path, which may lack the last slash or the first folders."""
    for one in gone:
        shorter, longer = sorted([f"/{path}".rstrip("/"), f"/{one.cited}".rstrip("/")], key=len)
        if longer.endswith(shorter):
            return True
    return False


def _with_folders(paths: list[str]) -> list[str]:
    return [path for path in paths if re.fullmatch(_PATH_WITH_FOLDER, path)]
