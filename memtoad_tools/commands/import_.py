"""`import`."""

import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext

from memtoad.commands import Result
from memtoad.errors import UsageError
from memtoad.project import current_project
from memtoad_tools.importers.locations import KINDS
from memtoad_tools.importers.records import OUTCOMES, Record

_SHOWN_WARNINGS = 10
_DONE: dict[str, str] = {outcome: outcome.replace("_", " ") for outcome in OUTCOMES}
_PLANNED = {**_DONE, "added": "would add", "updated": "would update", "skipped": "would skip"}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("kind", type=str.lower, choices=KINDS, help="the kind of store")
    parser.add_argument("path", nargs="?", metavar="PATH", help="default: its usual place")
    parser.add_argument("--project", metavar="NAME", help="one project of a Momento database")
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument(
        "--replace", action="store_true", help="prefer the store to later changes in the diary"
    )
    parser.add_argument(
        "--allow-secrets", action="store_true", help="import text that only looks like a secret"
    )


def run(args: Namespace) -> Result:
    from memtoad_tools.importers import transfer

    if args.project is not None and args.kind != "momento":
        raise UsageError("--project is only for momento, whose database holds several projects.")
    project = current_project()
    path = transfer.locate(project, args.kind, args.path)
    with _progress(args):
        done = transfer.transfer(
            project,
            path,
            transfer.read_store(args.kind, path, args.project),
            dry_run=args.dry_run,
            replace=args.replace,
            allow_secrets=args.allow_secrets,
        )
    groups = {outcome: [r for r in done.records if r.outcome == outcome] for outcome in OUTCOMES}
    data = {
        "kind": args.kind,
        "path": str(path),
        "dry_run": args.dry_run,
        "total": len(done.records),
        **{str(outcome): list(map(_summary, records)) for outcome, records in groups.items()},
        "warnings": done.warnings,
        "diff": done.diff,
    }
    words = _PLANNED if args.dry_run else _DONE
    lines = [done.diff] if args.dry_run and done.diff else []
    lines += [_line(words[outcome], r) for outcome, records in groups.items() for r in records]
    lines += [f"warning: {warning}" for warning in done.warnings[:_SHOWN_WARNINGS]]
    if more := done.warnings[_SHOWN_WARNINGS:]:
        lines.append(f"warning: and {len(more)} more, which --json lists.")
    counts = ", ".join(f"{len(records)} {_DONE[outcome]}" for outcome, records in groups.items())
    lines.append(f"{len(done.records)} record{'s' * (len(done.records) > 1)} in {path}: {counts}.")
    if args.dry_run:
        lines.append("This was a dry run, so nothing was written.")
    # A store's text must not drive the terminal.
    return Result(data, re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", "\ufffd", "\n".join(lines)))


def _progress(args: Namespace) -> AbstractContextManager[object]:
    if args.json or not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(f"Importing from {args.kind}")


def _summary(record: Record) -> dict[str, str]:
    fields = {"source": record.source, "kind": record.kind, "name": record.name}
    return {**fields, "reason": "; ".join(record.remarks)}


def _line(verb: str, record: Record) -> str:
    subject = f"{record.kind} {record.name} ({record.source})" if record.name else record.source
    return f"{verb}: {subject}" + (f": {'; '.join(record.remarks)}" if record.remarks else "")
