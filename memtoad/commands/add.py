"""`add`: record one decision or lesson."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands._saving import add_write_options, save_batch
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.errors import UsageError

# Options that go into the batch under their own names.
_FIELDS = ("why", "slug", "reverses", *(field.name for field in SHORT_FIELDS), "date", "replace")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind", metavar="decision|lesson", choices=("decision", "lesson"), help="what to add"
    )
    parser.add_argument(
        "words", nargs="*", default=[], metavar="TEXT", help="the decision, or the lesson's rule"
    )
    parser.add_argument("--text", "--rule", help="the same, as an option")
    parser.add_argument("--why", help="what was rejected, or what went wrong")
    parser.add_argument("--slug", help="its name (default: made from the text)")
    parser.add_argument("--reverses", metavar="SLUG", help="the entry that this one supersedes")
    parser.add_argument("--when", help="words that someone would use when about to need it")
    parser.add_argument("--applies-to", action="append", metavar="GLOB", help="repeatable")
    parser.add_argument("--forbid", metavar="REGEX", help="lines that must not be added there")
    parser.add_argument("--forbid-command", metavar="REGEX", help="commands that must not be run")
    parser.add_argument(
        "--on-error", action="append", metavar="TEXT", help="output that calls for it; repeatable"
    )
    parser.add_argument(
        "--pin", action="store_true", dest="pinned", help="give it in full in every briefing"
    )
    parser.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="repeatable")
    parser.add_argument("--date", help="default: this month")
    parser.add_argument("--replace", action="store_true", help="rewrite the entry with this slug")
    add_write_options(parser)


def run(args: Namespace) -> Result:
    if bool(args.words) == bool(args.text):
        raise UsageError(f'Give the text once, as in: add {args.kind} "TEXT" --why "REASON"')
    text = args.text or " ".join(args.words)
    options = vars(args)
    given = {name: options[name] for name in _FIELDS if options.get(name)}
    if args.kind == "lesson":
        return save_batch(args, {"lessons": [{**given, "rule": text}]})
    return save_batch(args, {"decisions": [{**given, "text": text}]})
