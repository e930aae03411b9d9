"""What `check` finds in a diary."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from memtoad.diary.model import Entry
from memtoad.diary.read.links import cited_files, references
from memtoad.diary.store import Diary
from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad.diary.write.entry_editor import needs_why
from memtoad.findings import Finding
from memtoad.project import SESSION, Project
from memtoad.text import markdown
from memtoad.text.lines import with_newline
from memtoad.text.secrets import find_secret

_FOREIGN_PATHS = 5
_HEX = re.compile(r"[0-9a-f]{7,}")
_BEFORE_HASH = re.compile(
    r"(?i)(?:\bcommit(?:ted)?s?|\b(?:fixed|landed|merged|see) (?:in|as)|\bsha)"
    r"[ :`(]+(?:as |in )?`?$"
)
_CHANGE_LIST = re.compile(
    r"(?im)^[ #*-]*(?:files? (?:changed|modified|touched)|(?:changed|modified) files)[ *]*(?::|$)"
    r"|(?:^ *[-*] +(?:(?:added|changed|modified|updated|removed|deleted|created|edited):? +"
    r"`?[\w./-]+\.\w+\b.*|`?[\w./-]+\.\w+`? *)(?:\n|\Z)){3}"
)


def lint(project: Project, diary: Diary) -> list[Finding]:
    """Return the diary's errors and warnings, by file and line."""
    findings = [*_slugs(diary), *_dead_paths(project, diary)]
    for name, text in diary.texts.items():
        findings += _text_findings(name, with_newline(text), diary)
    for entry in diary.entries:
        findings += _entry_findings(entry)
    return sorted(findings, key=lambda finding: (finding.file, finding.line))


def warning(entry: Entry, code: str, message: str) -> Finding:
    """Return a warning at an entry's heading."""
    return Finding("warning", code, f"{entry.slug} {message}", entry.file, entry.line, entry.slug)


def _text_findings(name: str, text: str, diary: Diary) -> Iterator[Finding]:
    for number in markdown.conflict_lines(text):
        message = "merge conflict marker. Run `merge`, or resolve the conflict by hand."
        yield Finding("error", "conflict_marker", message, name, number)
    masked, start = markdown.mask(text), 0
    for number, line in enumerate(text.split("\n"), 1):
        visible, start = masked[start : start + len(line)], start + len(line) + 1
        if len(line) > 7 and markdown.ALLOW_SECRET not in line and (kind := find_secret(line)):
            message = f"this looks like {kind}. Remove it, or end the line with "
            yield Finding("error", "secret", message + markdown.ALLOW_SECRET, name, number)
            continue
        for slug, certain in references(visible):
            if certain and slug.casefold() not in diary.by_key:
                message = f"no entry is called {slug}. Correct or remove the reference."
                yield Finding("warning", "dangling_reference", message, name, number)
        if re.match(r" *(?:````*[^`]*$|~~~)", visible):
            message = "this code fence is never closed. Close it."
            yield Finding("warning", "unclosed_fence", message, name, number)
    number, done = 1, 0
    hashes = [
        (m.start(), "commit_hash", "a commit hash") for m in _HEX.finditer(masked) if _is_hash(m)
    ]
    lists = [
        (m.end() - 1, "change_list", "a list of changes") for m in _CHANGE_LIST.finditer(masked)
    ]
    for offset, code, what in sorted(hashes + lists):
        number, done = number + text.count("\n", done, offset), offset
        advice = "why the work was done" if name == SESSION else "the reason"
        message = f"{what} repeats what git knows. Keep only {advice}."
        yield Finding("warning", code, message, name, number)


def _is_hash(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 30) : found.start()]
    mixed = not (found[0].isdigit() or found[0].isalpha())
    return len(found[0]) == 40 or (mixed and bool(_BEFORE_HASH.search(before)))


def _entry_findings(entry: Entry) -> Iterator[Finding]:
    if needs_why(entry):
        yield warning(entry, "missing_why", "has no Why. Say what was rejected or what went wrong.")
    if len(entry.text.encode()) > ENTRY_LIMIT + 1024:
        message = f"{entry.slug} is over the 64 KB limit for an entry. Split or shorten it."
        yield Finding("error", "too_large", message, entry.file, entry.line)


def _slugs(diary: Diary) -> Iterator[Finding]:
    reversers: dict[str, Entry] = {}
    for entry in diary.entries:
        first = diary.by_key[entry.key]
        if first is not entry and not (first.digest or entry.digest):
            message = (
                f"the slug {entry.slug} is also used at {first.file}:{first.line}. Rename one."
            )
            yield Finding("error", "duplicate_slug", message, entry.file, entry.line)
        if entry.superseded_by and entry.superseded_by.casefold() not in diary.by_key:
            message = f"is superseded by {entry.superseded_by}, which does not exist. Correct it."
            yield warning(entry, "dangling_reference", message)
        for slug in (*entry.reverses, *entry.supersedes) if entry.status == "active" else ():
            other = reversers.setdefault(slug.casefold(), entry)
            if other.key != entry.key:
                message = f"and {other.slug} both reverse {slug}. Reverse or retire one of them."
                yield warning(entry, "double_reversal", message)


def _dead_paths(project: Project, diary: Diary) -> Iterator[Finding]:
    exists = KnownPaths(project)
    foreign = []
    for entry in diary.entries:
        dead = (
            [p for p in cited_paths(entry) if p not in exists] if entry.status == "active" else []
        )
        if dead:
            message = f"cites {', '.join(dead[:3])}, which no longer exists. Update or retire it."
            finding = warning(entry, "dead_path", message)
            if any(path.partition("/")[0] in exists for path in dead):
                yield finding
            else:
                foreign.append(finding)
    if len(foreign) <= _FOREIGN_PATHS:
        yield from foreign
    else:  # they probably describe another repository, and a long list would go unread
        first = foreign[0]
        more = f" {len(foreign) - 1} more entries cite folders that this project does not have."
        yield Finding("warning", "dead_path", first.message + more, first.file, first.line)


def cited_paths(entry: Entry) -> list[str]:
    """Return the paths with a folder that an entry names or applies to."""
    globs = (glob.removeprefix("./").lstrip("/") for glob in entry.applies_to if glob[0] != "!")
    fixed = (re.split(r"[^/]*[*?{]", glob)[0] for glob in globs)
    # Not `and/or`, a branch such as `origin/main`, or an address such as `example.com/a.js`.
    named = (
        path for path in cited_files(entry.body) if re.fullmatch(r"\.?[^./]+/(?:.+/|.*\.\w+)", path)
    )
    return [path for path in dict.fromkeys([*named, *fixed]) if path and ".." not in path]


class KnownPaths:
    """The project's files and folders. People cite the tail of a path, so a tail counts too."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_name: dict[str, set[str]] | None = None
        self._answers: dict[str, bool] = {}

    def __contains__(self, path: str) -> bool:
        path = path.rstrip("/")
        if path not in self._answers:
            self._answers[path] = os.path.lexists(self._project.path(path)) or any(
                known.endswith(f"/{path}") for known in self._named(path.rpartition("/")[2])
            )
        return self._answers[path]

    def _named(self, name: str) -> set[str]:
        if self._by_name is None:
            self._by_name = {}
            for path in self._project.git.paths("ls-files"):
                while path and path not in self._by_name.setdefault(os.path.basename(path), set()):
                    self._by_name[os.path.basename(path)].add(path)
                    path = os.path.dirname(path)
        return self._by_name.get(name, set())
