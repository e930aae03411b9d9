"""`note`: record why a piece of work was done."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._saving import add_write_options, save_batch
from memtoad.errors import UsageError


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="TEXT", help="why the work was done")
    add_write_options(parser)


def run(args: Namespace) -> Result:
    if not args.words:
        raise UsageError('Give the note, as in: note "why the work was done"')
    return save_batch(args, {"note": " ".join(args.words)})
