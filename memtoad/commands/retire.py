"""`retire`: label an entry that stopped applying."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._saving import add_write_options, save_batch


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the entry")
    parser.add_argument("words", nargs="*", default=[], metavar="REASON", help="why it has ended")
    parser.add_argument("--reason", "--why", help="the same, as an option")
    add_write_options(parser)


def run(args: Namespace) -> Result:
    reason = args.reason or " ".join(args.words)
    return save_batch(args, {"retire": [{"slug": args.slug, "reason": reason}]})
