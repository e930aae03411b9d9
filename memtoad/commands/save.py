"""`save`: apply a JSON batch from standard input."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace

from memtoad import files
from memtoad.commands import Result
from memtoad.commands._saving import add_write_options, save_batch
from memtoad.diary.write import batch
from memtoad.errors import UsageError


def add_options(parser: ArgumentParser) -> None:
    add_write_options(parser)
    parser.add_argument("--schema", action="store_true", help="print the batch's JSON Schema")


def run(args: Namespace) -> Result:
    if args.schema:
        return Result(batch.schema(), json.dumps(batch.schema(), indent=2))
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("`save` reads a JSON batch from a pipe. By hand, use `add` or `note`.")
    data = sys.stdin.buffer.read(files.FILE_LIMIT + 1)  # one byte more shows that it is too large
    return save_batch(args, batch.parse_batch(data))
