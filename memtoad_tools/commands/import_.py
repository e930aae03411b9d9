"""`import`: bring memory over from another tool."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from rich.console import Console

from memtoad.commands import Result
from memtoad.errors import UsageError
from memtoad.project import current_project
from memtoad_tools.importers.locations import locate
from memtoad_tools.importers.pipeline.transfer import ImportReport, transfer
from memtoad_tools.importers.records import RECORD_OUTCOMES, Record, RecordOutcome
from memtoad_tools.importers.stores import STORE_KINDS, read_store

_SHOWN_WARNINGS = 10
_DONE: dict[RecordOutcome, str] = {
    "added": "added",
    "updated": "updated",
    "already_there": "already there",
    "skipped": "skipped",
}
_FORESEEN: dict[RecordOutcome, str] = {
    "added": "would add",
    "updated": "would update",
    "already_there": "already there",
    "skipped": "would skip",
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("kind", type=str.lower, choices=list(STORE_KINDS), help="the kind of store")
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
    if args.project is not None and not STORE_KINDS[args.kind].read_project:
        raise UsageError("--project is only for momento, whose database holds several projects.")
    project = current_project()
    path = locate(project.root, args.kind, args.path)
    with _progress(args):
        report = transfer(
            project,
            path,
            read_store(args.kind, path, args.project),
            dry_run=args.dry_run,
            replace=args.replace,
            allow_secrets=args.allow_secrets,
        )
    data = {"kind": args.kind, "path": str(path), "dry_run": args.dry_run, **_published(report)}
    text = _described(report, path, dry_run=args.dry_run)
    return Result(data, text)


def _progress(args: Namespace) -> AbstractContextManager[object]:
    if args.json or not sys.stderr.isatty():
        return nullcontext()
    return Console(stderr=True).status(f"Importing from {args.kind}")


def _published(report: ImportReport) -> dict[str, object]:
    data: dict[str, object] = {"total": len(report.records)}
    for outcome in RECORD_OUTCOMES:
        data[outcome] = [_published_record(record) for record in report.with_outcome(outcome)]
    return {**data, "warnings": report.warnings, "diff": report.diff}


def _published_record(record: Record) -> dict[str, str]:
    return {
        "source": record.source,
        "kind": record.kind,
        "name": record.name,
        "reason": "; ".join(record.remarks),
    }


def _described(report: ImportReport, path: Path, *, dry_run: bool) -> str:
    lines = []
    if dry_run and report.diff:
        lines.append(report.diff)
    verbs = _FORESEEN if dry_run else _DONE
    counts = []
    for outcome in RECORD_OUTCOMES:
        records = report.with_outcome(outcome)
        lines += [_record_line(verbs[outcome], record) for record in records]
        counts.append(f"{len(records)} {_DONE[outcome]}")
    lines += [f"warning: {warning}" for warning in report.warnings[:_SHOWN_WARNINGS]]
    if more := report.warnings[_SHOWN_WARNINGS:]:
        lines.append(f"warning: and {len(more)} more, which --json lists.")
    noun = "record" if len(report.records) == 1 else "records"
    lines.append(f"{len(report.records)} {noun} in {path}: {', '.join(counts)}.")
    if dry_run:
        lines.append("This was a dry run, so nothing was written.")
    return "\n".join(lines)


def _record_line(verb: str, record: Record) -> str:
    subject = record.source
    if record.name:
        subject = f"{record.kind} {record.name} ({record.source})"
    if record.remarks:
        return f"{verb}: {subject}: {'; '.join(record.remarks)}"
    return f"{verb}: {subject}"
