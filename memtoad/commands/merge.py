"""`merge`: act as git's merge driver, or resolve a conflicted diary afterwards."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, positive
from memtoad.diary.merge import on_disk
from memtoad.diary.merge.merger import MARKER_SIZE
from memtoad.errors import UsageError
from memtoad.project import USUAL_FILES, current_project
from memtoad.text.lines import counted


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a conflicted diary file (default: all), or BASE OURS THEIRS",
    )
    parser.add_argument(
        "--marker-size",
        type=positive,
        default=MARKER_SIZE,
        metavar="N",
        help=f"default: {MARKER_SIZE}",
    )


def run(args: Namespace) -> Result:
    names = [USUAL_FILES.counterpart(path) for path in args.files]
    # Three paths are git's call, unless they are the three diary files.
    if len(names) >= 3 and sorted(names) != sorted(USUAL_FILES):
        base, ours, theirs = args.files[:3]  # a driver line may pass more, such as %P
        conflicts = on_disk.drive(base, ours, theirs, args.marker_size)
        return _result({ours: conflicts}, "")
    if not set(names) <= set(USUAL_FILES):
        raise UsageError("Name diary files, or give BASE OURS THEIRS. See `memtoad merge --help`.")
    project = current_project()
    left = on_disk.resolve(project, [project.diary.counterpart(name) for name in names])
    lines = [_next_step(name, conflicts) for name, conflicts in left.items()]
    return _result(left, "\n".join(lines) or "No conflicts.")


def _next_step(name: str, conflicts: int) -> str:
    if conflicts:
        return f"{name}: decide {counted(conflicts, 'conflict')} by hand; then `git add` it."
    return f"{name}: merged. Read it, then run `git add {name}`."


def _result(conflicts: dict[str, int], text: str) -> Result:
    exit_code = 1 if any(conflicts.values()) else 0
    return Result({"conflicts": conflicts}, text, exit_code)
