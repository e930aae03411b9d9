"""`uninstall`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary import recovery, versions
from memtoad.errors import MemtoadError
from memtoad.install import change_lines
from memtoad.install.uninstall import Removal, plan_removal, write_removal
from memtoad.project import Project, find_project, find_repository
from memtoad.text.printing import printable


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes and make none")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask, even on a terminal")


def run(args: Namespace) -> Result:
    folder = os.getcwd()
    top, _ = find_repository(folder) or (folder, "")
    # A teammate's uninstall may have taken every sign of the project with it.
    removal = plan_removal((find_project(folder) or Project.at(top)).installation)
    data = {
        "changes": removal.changes(),
        "kept": removal.edited_skills,
        "still_ignored": removal.still_ignored,
    }
    lines = _describe(removal)
    if args.dry_run:
        return Result(data, "\n".join(["A dry run. This would be the result:", *lines]))
    if not args.yes and sys.stdin and sys.stdin.isatty():
        _confirm(lines)
        lines = []  # they were just shown
    write_removal(removal)
    lines.append("Memtoad is removed. The diary is still yours.")
    if recovery.has_versions(removal.project):
        folder = versions.folder(removal.project)
        lines.append(f"Its earlier versions stay in {folder}, which you may delete.")
        return Result({**data, "backups": folder}, "\n".join(lines))
    return Result(data, "\n".join(lines))


def _describe(removal: Removal) -> list[str]:
    kept = dict.fromkeys([f"{removal.project.diary_place}/", *removal.edited_skills], "kept")
    lines = change_lines(removal.changes()) + change_lines(kept)
    if removal.still_ignored:
        lines.append(
            "Still ignored in this clone, through .git/info/exclude if need be: "
            f"{', '.join(removal.still_ignored)}. Other clones need rules of their own."
        )
    return lines


def _confirm(lines: list[str]) -> None:
    question = "\n".join(["This would be the result:", *lines, "Remove Memtoad? [y/N] "])
    print(printable(question), end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise MemtoadError("cancelled", "Nothing was changed.")
