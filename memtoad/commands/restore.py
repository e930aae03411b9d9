"""`restore`: list the kept versions of the diary's files, or put one back."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad import files
from memtoad.commands import Result, positive
from memtoad.diary import versions
from memtoad.diary.recovery import find_even_if_wiped
from memtoad.diary.restore import find_version, purge, restore
from memtoad.diary.versions import Version
from memtoad.diary.write.consent import Consent, losses_from
from memtoad.errors import UsageError
from memtoad.project import Project, current_project

_LATEST = "latest"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help="session, decisions or lessons, or its path")
    parser.add_argument(
        "version",
        nargs="?",
        type=_version,
        help="a number from the list, or `latest`; without it, the versions are listed",
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    instead.add_argument("--show", action="store_true", help="print the version and write nothing")
    instead.add_argument(
        "--purge", action="store_true", help="destroy every copy of old text, as after a secret"
    )


def run(args: Namespace) -> Result:
    project = find_even_if_wiped(os.getcwd()) or current_project()
    if args.purge:
        if args.file:
            raise UsageError("--purge destroys the copies of all three files. Name none.")
        purge(project)
        text = "Destroyed every copy of the diary's old text. Git's own history is unchanged."
        return Result({"purged": True}, text)
    if args.version is None:
        if args.show:
            raise UsageError("--show needs a file and a version, as in `restore lessons 3 --show`.")
        return _listing(project, (_file(project, args.file),) if args.file else project.diary)
    name = _file(project, args.file)
    number = None if args.version == _LATEST else int(args.version)
    version = find_version(project, name, number)
    if args.show:
        text = version.read().decode(errors="replace")
        return Result({**_published(version), "text": text}, text)
    return _restored(project, version, args.dry_run)


def _version(word: str) -> str:
    if word != _LATEST:
        positive(word)
    return word


def _file(project: Project, word: str) -> str:
    for short, name in zip(project.diary._fields, project.diary):
        if word == short or os.path.basename(word) == os.path.basename(name):
            return name
    raise UsageError("Name the file first: session, decisions or lessons.")


def _listing(project: Project, names: tuple[str, ...]) -> Result:
    published = []
    lines = []
    for name in names:
        kept = versions.versions_of(project, name)
        published += [_published(version) for version in kept]
        if kept:
            lines += [name, *_rows(kept), ""]
    if lines:
        lines.append(
            f"To put one back: `{project.command} restore FILE NUMBER`, where FILE is session, "
            "decisions or lessons. --dry-run shows the diff first, and --show the text."
        )
    else:
        lines.append("No version is kept yet. Each save keeps one, in a git repository.")
    return Result({"folder": versions.folder(project), "versions": published}, "\n".join(lines))


def _rows(kept: list[Version]) -> list[str]:
    """The change in size is what shows where text was lost."""
    rows = []
    sizes: dict[str, int] = {}
    for version in kept:
        row = f"  {version.number:4}  {version.day} {version.time}  {version.size:9,} bytes"
        if version.kind in sizes:
            row += f"  {version.size - sizes[version.kind]:+,}"
        if version.kind == "local" and any(other.kind == "ignored" for other in kept):
            row += "  (from a branch or work tree with its own copy)"
        sizes[version.kind] = version.size
        rows.append(row)
    return rows


def _restored(project: Project, version: Version, dry_run: bool) -> Result:
    if not dry_run:
        _require_consent(project, version)
    diff, replaced = restore(project, version, dry_run=dry_run)
    name = version.name
    which = f"version {version.number}, of {version.day} {version.time}"
    if not diff:
        text = f"{name} is the same as {which}."
    elif dry_run:
        text = f"Would restore {name} to {which}:\n\n{diff}"
    else:
        text = f"Restored {name} to {which}."
    if replaced:
        text += f" The text that it replaced is kept as version {replaced.number}."
    data = {
        "restored": _published(version),
        "replaced": _published(replaced) if replaced else None,
        "diff": diff,
        "dry_run": dry_run,
    }
    return Result(data, text)


def _require_consent(project: Project, version: Version) -> None:
    texts = {}
    for name in project.diary.of_entries:  # damage is a reason to restore, so it must not stop this
        texts[name] = (files.read_bytes(project.diary_path(name)) or b"").decode(errors="replace")
    restored = {version.name: version.read().decode(errors="replace")}
    Consent.of_this_process().require(losses_from(project, texts, restored))


def _published(version: Version) -> dict[str, object]:
    return {
        "file": version.name,
        "version": version.number,
        "taken": f"{version.day}T{version.time}",
        "bytes": version.size,
        "kind": version.kind,
        "path": version.path,
    }
