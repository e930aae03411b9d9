"""`import`: bring memory over from another tool, or from another project's diary."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from rich.console import Console

from memtoad.commands import Result
from memtoad.errors import UsageError
from memtoad.project import Project, current_project
from memtoad_tools.importers.locations import locate
from memtoad_tools.importers.pipeline.transfer import ImportReport, transfer
from memtoad_tools.importers.readers import diary, markdown_paths
from memtoad_tools.importers.records import RECORD_OUTCOMES, Record, RecordOutcome
from memtoad_tools.importers.stores import STORE_KINDS, read_store

_MARKDOWN = "markdown"  # unlike a store, it has no usual place, and can be several paths
_DIARY = "diary"
_SHOWN_WARNINGS = 10
_FORESEEN: dict[RecordOutcome, str] = {
    "added": "would add",
    "updated": "would update",
    "already_there": "already there",
    "skipped": "would skip",
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind", type=str.lower, choices=[*STORE_KINDS, _MARKDOWN, _DIARY], help="the kind of store"
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="default: its usual place; markdown takes one or more",
    )
    parser.add_argument(
        "--kind",
        dest="entry_kind",
        type=str.lower,
        choices=["decision", "lesson"],
        help="what the markdown holds; default: guessed from each file",
    )
    parser.add_argument(
        "--tag",
        dest="tags",
        action="extend",
        nargs="+",
        default=[],
        metavar="TAG",
        help="only a diary's entries with any of these tags",
    )
    parser.add_argument("--project", metavar="NAME", help="one project of a Momento database")
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument(
        "--replace", action="store_true", help="prefer the store to later changes in the diary"
    )
    parser.add_argument(
        "--allow-secrets", action="store_true", help="import text that only looks like a secret"
    )


def run(args: Namespace) -> Result:
    _check_options(args)
    project = current_project()
    paths = [locate(project.root, args.kind, given) for given in args.paths or [None]]
    # A markdown file is the same store whichever files are imported along with it.
    store = Path(project.root) if args.kind in (_MARKDOWN, _DIARY) else paths[0]
    with _progress(args):
        report = transfer(
            project,
            store,
            _read(project, paths, args),
            dry_run=args.dry_run,
            replace=args.replace,
            allow_secrets=args.allow_secrets,
        )
    names = [str(path) for path in paths]
    data = {"kind": args.kind, "path": names[0], "paths": names, "dry_run": args.dry_run}
    text = _described(report, ", ".join(names), dry_run=args.dry_run)
    return Result({**data, **_published(report)}, text)


def _check_options(args: Namespace) -> None:
    if args.project is not None and args.kind != "momento":
        raise UsageError("--project is only for momento, whose database holds several projects.")
    if args.tags and args.kind != _DIARY:
        raise UsageError("--tag is only for a diary, as in: import diary ../other --tag security")
    if args.kind == _DIARY and not args.paths:
        raise UsageError("Name the other project, as in: import diary ../other")
    if args.kind == _MARKDOWN:
        if not args.paths:
            raise UsageError("Name the files or folders, as in: import markdown LESSONS.md")
    elif args.entry_kind:
        raise UsageError("--kind is only for markdown. The other stores say what a record is.")
    elif len(args.paths) > 1:
        raise UsageError(f"import {args.kind} takes one PATH. Run it once for each store.")


def _read(project: Project, paths: list[Path], args: Namespace) -> list[Record]:
    if args.kind == _MARKDOWN:
        return markdown_paths.read(project, paths, args.entry_kind)
    if args.kind == _DIARY:
        return diary.read(project, paths[0], args.tags)
    return read_store(args.kind, paths[0], args.project)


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


def _described(report: ImportReport, place: str, *, dry_run: bool) -> str:
    lines = []
    if dry_run and report.diff:
        lines.append(report.diff)
    counts = []
    for outcome in RECORD_OUTCOMES:
        records = report.with_outcome(outcome)
        done = outcome.replace("_", " ")
        verb = _FORESEEN[outcome] if dry_run else done
        lines += [_record_line(verb, record) for record in records]
        counts.append(f"{len(records)} {done}")
    lines += [f"warning: {warning}" for warning in report.warnings[:_SHOWN_WARNINGS]]
    if more := report.warnings[_SHOWN_WARNINGS:]:
        lines.append(f"warning: and {len(more)} more, which --json lists.")
    noun = "record" if len(report.records) == 1 else "records"
    lines.append(f"{len(report.records)} {noun} in {place}: {', '.join(counts)}.")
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
