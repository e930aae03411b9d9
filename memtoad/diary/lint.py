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
from memtoad.findings import Finding, Level
from memtoad.project import Project, is_session_file
from memtoad.text import markdown
from memtoad.text.absence import without_absences
from memtoad.text.lines import line_numbers, one_line, with_newline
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
    findings = [*_link_findings(diary), *vague_slugs(diary.entries)]
    findings += _dead_paths(project, diary, marks)
    for key, gone in marks.items():
        message = f"may be stale: {describe_all(gone)}. Update or retire it."
        findings.append(warning(diary.by_key[key], "stale", message))
    for name, text in diary.texts.items():
        findings += _line_findings(diary, name)
        findings += unread_text(name, text) or stray_guards(name, text)
    for entry in diary.entries:
        findings += entry_findings(entry)
    return sorted(findings, key=lambda finding: (finding.file, finding.line))


def entry_findings(entry: Entry) -> Iterator[Finding]:
    """Yield what is wrong with an entry by itself."""
    if needs_why(entry):
        yield warning(entry, "missing_why", "has no Why. Say what was rejected or what went wrong.")
    if entry.is_active and (entry.forbid or entry.forbid_command):
        yield from _fragile_patterns(entry)
    if len(entry.text.encode()) > ENTRY_LIMIT + _HEADING_ROOM:
        message = "is over the 64 KB limit for an entry. Split or shorten it."
        yield warning(entry, "too_large", message)._replace(level="error")


def _fragile_patterns(entry: Entry) -> Iterator[Finding]:
    """Outside backticks, a formatter takes stars and underscores for emphasis, and wraps lines."""
    for value in bare_patterns(entry.body):
        if set(value) & set("*_\\\n"):
            advice = "which a markdown formatter may change, or has. Check it, and add backticks."
            yield warning(
                entry, "bare_pattern", f"has the bare pattern {one_line(value, 80)}, {advice}"
            )


def _link_findings(diary: Diary) -> Iterator[Finding]:
    """Yield the slugs that are used twice, and the reversals that lead nowhere or two ways."""
    reversers: dict[str, Entry] = {}
    for entry in diary.entries:
        first = diary.by_key[entry.key]
        if first is not entry and not (first.digest or entry.digest):
            place = f"{first.file}:{first.line}"
            message = f"the slug {entry.slug} is also used at {place}. Rename one."
            # Two files may well have a section called Testing.
            level: Level = "warning" if has_only_title(entry.text) else "error"
            yield Finding(level, "duplicate_slug", message, entry.file, entry.line, entry.slug)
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


def _line_findings(diary: Diary, name: str) -> Iterator[Finding]:
    """Yield a file's findings. One within an entry has that entry as its subject."""
    text = with_newline(diary.texts[name])
    masked = markdown.mask(text)
    entries = [entry for entry in diary.entries if entry.file == name]
    starts = [entry.line for entry in entries]
    for finding in (*_faulty_lines(diary, name, text, masked), *_known_to_git(name, text, masked)):
        above = bisect.bisect_right(starts, finding.line)
        entry = entries[above - 1] if above else None
        if entry and finding.line <= entry.line + entry.text.count("\n"):
            finding = finding._replace(subject=entry.slug)
        yield finding


def _faulty_lines(diary: Diary, name: str, text: str, masked: str) -> Iterator[Finding]:
    for number in markdown.conflict_lines(text):
        message = "merge conflict marker. Run `merge`, or resolve the conflict by hand."
        yield Finding("error", "conflict_marker", message, name, number)
    start = 0
    for number, line in enumerate(text.split("\n"), 1):
        visible = masked[start : start + len(line)]
        start += len(line) + len("\n")
        may_hold_secret = len(line) >= _SHORTEST_SECRET and markdown.ALLOW_SECRET not in line
        if may_hold_secret and (kind := find_secret(line)):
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


def _known_to_git(name: str, text: str, masked: str) -> Iterator[Finding]:
    advice = "why the work was done" if is_session_file(name) else "the reason"
    hashes = [found.start() for found in _HEX.finditer(masked) if _is_hash(found)]
    for number in line_numbers(text, hashes):
        message = f"a commit hash repeats what git knows. Keep only {advice}."
        yield Finding("warning", "commit_hash", message, name, number)
    for number in line_numbers(text, [found.end() - 1 for found in _CHANGE_LIST.finditer(masked)]):
        message = f"a list of changes repeats what git knows. Keep only {advice}."
        yield Finding("warning", "change_list", message, name, number)


def _is_hash(found: re.Match[str]) -> bool:
    digits = found[0]
    if len(digits) == _FULL_HASH:
        return True
    if digits.isdigit() or digits.isalpha():  # a number, or a word such as "defaced"
        return False
    before = found.string[max(0, found.start() - _HASH_LEAD) : found.start()]
    return _BEFORE_HASH.search(before) is not None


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
