"""`add`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._saving import add_write_options, save_batch
from memtoad.errors import UsageError


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("kind", choices=("decision", "lesson"), help="what to add")
    parser.add_argument(
        "words", nargs="*", metavar="TEXT", help="the decision, or the lesson's rule"
    )
    parser.add_argument("--text", "--rule", help="the same, as an option")
    parser.add_argument("--why", help="what was rejected, or what went wrong")
    parser.add_argument("--slug", help="its name (default: made from the text)")
    parser.add_argument("--reverses", metavar="SLUG", help="the entry that this one supersedes")
    parser.add_argument("--when", help="words that someone would use when about to need it")
    parser.add_argument("--applies-to", action="append", metavar="GLOB", help="repeatable")
    parser.add_argument("--forbid", metavar="REGEX", help="lines that must not be added there")
    parser.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="repeatable")
    parser.add_argument("--date", help="default: this month")
    parser.add_argument("--replace", action="store_true", help="rewrite the entry with this slug")
    add_write_options(parser)


def run(args: Namespace) -> Result:
    if bool(args.words) == bool(args.text):
        raise UsageError(f'Give the text once, as in: add {args.kind} "TEXT" --why "REASON"')
    names = ("why", "slug", "reverses", "when", "applies_to", "forbid", "tags", "date", "replace")
    entry = {name: value for name in names if (value := getattr(args, name))}
    entry["text" if args.kind == "decision" else "rule"] = args.text or " ".join(args.words)
    return save_batch(args, {f"{args.kind}s": [entry]})
