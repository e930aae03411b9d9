"""`save`, and the conveniences that sit on it."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace

from memtoad import files
from memtoad.commands import Result
from memtoad.diary import batch
from memtoad.diary import save as writer
from memtoad.diary.report import Report
from memtoad.errors import UsageError
from memtoad.project import current_project


def _write_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument(
        "--allow-secrets", action="store_true", help="save text that only looks like a secret"
    )


def _saved(args: Namespace, wanted: object) -> Result:
    if args.allow_secrets and isinstance(wanted, dict):
        wanted["allow_secrets"] = True
    return described(writer.save(current_project(), wanted, dry_run=args.dry_run))


def described(report: Report) -> Result:
    """Return a save's result."""
    future = {"added": "would add", "updated": "would update", "skipped": "would skip"}
    lines = [
        f"{future[r.outcome] if report.dry_run else r.outcome} {r.name}"
        + (f" ({r.reason})" if r.reason else "")
        for r in report.results
    ]
    lines += [f"warning: {warning}" for warning in report.warnings]
    if not report.diff:
        lines.append("Nothing new to save.")
    elif report.dry_run:
        lines += ["", report.diff]
    return Result(report.data(), "\n".join(lines))


def save_options(parser: ArgumentParser) -> None:
    _write_options(parser)
    parser.add_argument("--schema", action="store_true", help="print the batch's JSON Schema")


def save(args: Namespace) -> Result:
    if args.schema:
        return Result(batch.schema(), json.dumps(batch.schema(), indent=2))
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("`save` reads a JSON batch from a pipe. By hand, use `add` or `note`.")
    return _saved(args, batch.parse_batch(sys.stdin.buffer.read(files.FILE_LIMIT + 1)))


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
    _write_options(parser)


def add(args: Namespace) -> Result:
    if bool(args.words) == bool(args.text):
        raise UsageError(f'Give the text once, as in: add {args.kind} "TEXT" --why "REASON"')
    names = ("why", "slug", "reverses", "when", "applies_to", "forbid", "tags", "date", "replace")
    entry = {name: value for name in names if (value := getattr(args, name))}
    entry["text" if args.kind == "decision" else "rule"] = args.text or " ".join(args.words)
    return _saved(args, {f"{args.kind}s": [entry]})


def note_options(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="TEXT", help="why the work was done")
    _write_options(parser)


def note(args: Namespace) -> Result:
    if not args.words:
        raise UsageError('Give the note, as in: note "why the work was done"')
    return _saved(args, {"note": " ".join(args.words)})


def retire_options(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the entry")
    parser.add_argument("words", nargs="*", metavar="REASON", help="why it no longer applies")
    parser.add_argument("--reason", help="the same, as an option")
    _write_options(parser)


def retire(args: Namespace) -> Result:
    reason = args.reason or " ".join(args.words)
    return _saved(args, {"retire": [{"slug": args.slug, "reason": reason}]})


def undo_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def undo(args: Namespace) -> Result:
    diff = writer.undo(current_project(), dry_run=args.dry_run)
    verb = "Would take" if args.dry_run else "Took"
    return Result({"diff": diff, "dry_run": args.dry_run}, f"{verb} back the last save:\n\n{diff}")
