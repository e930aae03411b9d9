"""`merge`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, positive
from memtoad.diary import conflicts
from memtoad.errors import UsageError
from memtoad.project import DIARY_FILES, current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a conflicted diary file (default: all), or BASE OURS THEIRS",
    )
    parser.add_argument("--marker-size", type=positive, default=7, metavar="N", help="default: 7")


def run(args: Namespace) -> Result:
    named = [f"diary/{os.path.basename(path)}" for path in args.files]
    if len(args.files) >= 3 and sorted(named) != sorted(DIARY_FILES):
        count = conflicts.drive(args.files[0], args.files[1], args.files[2], args.marker_size)
        return Result({"conflicts": {args.files[1]: count}}, "", int(count > 0))
    if not set(named) <= set(DIARY_FILES):
        raise UsageError("Name diary files, or give BASE OURS THEIRS. See `memtoad merge --help`.")
    left = conflicts.resolve(current_project(), named)
    lines = [
        f"{name}: {count} conflict(s) need your decision; then `git add` it."
        if count
        else f"{name}: merged. Read it, then run `git add {name}`."
        for name, count in left.items()
    ]
    return Result({"conflicts": left}, "\n".join(lines) or "No conflicts.", int(any(left.values())))
