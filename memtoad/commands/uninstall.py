"""`uninstall`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._changes import change_lines
from memtoad.errors import MemtoadError
from memtoad.install.uninstall import Removal
from memtoad.project import current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes and make none")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask, even on a terminal")


def run(args: Namespace) -> Result:
    removal = Removal(current_project())
    changes = removal.changed()
    lines = change_lines(changes) + change_lines(dict.fromkeys(["diary/", *removal.kept], "kept"))
    if removal.still_ignored:
        lines.append(
            f"Still ignored in this clone, through .git/info/exclude if need be: "
            f"{', '.join(removal.still_ignored)}. Other clones need rules of their own."
        )
    data = {"changes": changes, "kept": removal.kept, "still_ignored": removal.still_ignored}
    if args.dry_run:
        return Result(data, "\n".join(["A dry run. This would be the result:", *lines]))
    if not args.yes and sys.stdin and sys.stdin.isatty():
        question = "\n".join(["This would be the result:", *lines, "Remove Memtoad? [y/N] "])
        print(question, end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise MemtoadError("cancelled", "Nothing was changed.")
        lines = []
    removal.write()
    return Result(data, "\n".join([*lines, "Memtoad is removed. The diary is still yours."]))
