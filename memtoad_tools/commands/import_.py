"""`import`: bring memory over from another tool, or from another project's diary.

The store is only read, and `undo` takes the whole import back. Text, dates and tags carry over,
and an unknown field becomes a `name: value` line. A record that is empty, over 64 KB or likely
a secret is skipped, and the exit code stays 0. One whose slug is taken becomes `SLUG-2`. A
store that cannot be read exits 1, and nothing is written.

- `momento`: the database, or a `.dump` of it. Records of no project come with any `--project`.
- `native`: a note with `superseded_by`, or a `status` such as `obsolete`, comes as history.
- `adr`: a superseded record is labelled so, and a deprecated, rejected, withdrawn or obsolete
  one is retired. Any other is active; a proposed one or a draft says so, and supersedes
  nothing.

A second import adds new and reworded records, and updates a profile, status, ADR or native note
that you have not edited. What you edited, closed or removed is skipped, unless you give
`--replace`. That rests on `.git/memtoad/imported.json`: another clone overwrites nothing, but
may add such a record again.

JSON: `kind`, `path`, `paths`, `dry_run`, `warnings`, `diff`, markdown's `outline`, and the
lists `added`, `updated`, `already_there` and `skipped`, which add up to `total`. A record has
`source`, `kind`, `name` and `reason`.
"""

import codecs
import sys
from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import get_args

from rich.console import Console

from memtoad.commands import Result
from memtoad.errors import UsageError
from memtoad.project import Project, current_project
from memtoad.text.lines import counted
from memtoad_tools.importers.pipeline.transfer import ImportReport, transfer
from memtoad_tools.importers.readers import diary
from memtoad_tools.importers.readers.markdown import reading
from memtoad_tools.importers.readers.markdown.outline import FORESEEN, outline_of, page_of
from memtoad_tools.importers.readers.markdown.plan import FilePlan, Split, read_plan
from memtoad_tools.importers.records import RECORD_OUTCOMES, Record
from memtoad_tools.importers.stores import STORE_KINDS, locate, read_store

_MARKDOWN = "markdown"  # unlike a store, it has no usual place, and can be several paths
_DIARY = "diary"
_SHOWN_WARNINGS = 10
_SHOWN_PATHS = 5


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind", type=str.lower, choices=[*STORE_KINDS, _MARKDOWN, _DIARY], help="the kind of store"
    )
    parser.add_argument(
        "paths",
        nargs="*",
        default=[],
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
        "--split",
        type=str.lower,
        choices=get_args(Split),
        help="what makes one entry in the markdown; default: the author's records",
    )
    parser.add_argument(
        "--plan", metavar="FILE", help="JSON that says which lines are entries; - for stdin"
    )
    parser.add_argument("--page", type=int, metavar="N", help="a later page of the outline")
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
    parser.add_argument(
        "--dry-run",
        action="store_true",
        help="show the diff, or markdown's outline, and write nothing",
    )
    parser.add_argument(
        "--replace", action="store_true", help="prefer the store to later changes in the diary"
    )
    parser.add_argument(
        "--allow-secrets", action="store_true", help="import text that only looks like a secret"
    )


def run(args: Namespace) -> Result:
    _check_options(args)
    project = current_project()
    given = args.paths if args.kind == _MARKDOWN else args.paths or [None]
    paths = [locate(project.root, args.kind, path) for path in given]
    # A markdown file is the same store whichever files are imported along with it.
    store = Path(project.root) if args.kind in (_MARKDOWN, _DIARY) else paths[0]
    readings = []
    with _progress(args):
        if args.kind == _MARKDOWN:
            plans = _plans(project.root, paths, args)
            paths = paths or [Path(plan.path) for plan in plans]
            readings = reading.read(project, plans)
            records = [record for file in readings for record in file.records]
        else:
            records = _read(project, paths[0], args)
        report = transfer(
            project,
            store,
            records,
            dry_run=args.dry_run,
            replace=args.replace,
            allow_secrets=args.allow_secrets,
        )
    names = [str(path) for path in paths]
    data = {"kind": args.kind, "path": names[0], "paths": names, "dry_run": args.dry_run}
    data |= _published(report)
    place = ", ".join(names) if len(names) <= _SHOWN_PATHS else f"{len(names)} paths"
    outlines = [outline_of(file) for file in readings]
    if outlines:
        data["outline"] = [row for outline in outlines for row in outline]
    if outlines and args.dry_run:
        lines = _outlined(report, place, outlines, 1 if args.page is None else args.page)
    else:
        lines = _listed(report, dry_run=args.dry_run)
        lines += [f"note: {file.name}: {file.doubt}" for file in readings if file.doubt]
        lines += _summary(report, place, dry_run=args.dry_run)
    return Result(data, "\n".join(lines))


def _check_options(args: Namespace) -> None:
    if args.project is not None and args.kind != "momento":
        raise UsageError("--project is only for momento, whose database holds several projects.")
    if args.tags and args.kind != _DIARY:
        raise UsageError("--tag is only for a diary, as in: import diary ../other --tag security")
    if args.kind == _DIARY and not args.paths:
        raise UsageError("Name the other project, as in: import diary ../other")
    if args.page is not None and not (args.kind == _MARKDOWN and args.dry_run):
        raise UsageError("--page is only for the outline: import markdown PATH --dry-run --page 2")
    if args.kind == _MARKDOWN:
        if not args.paths and not args.plan:
            raise UsageError("Name the files or folders, as in: import markdown LESSONS.md")
    elif args.entry_kind or args.split or args.plan:
        raise UsageError(
            "--kind, --split and --plan are only for markdown. "
            "The other stores say what a record is."
        )
    elif len(args.paths) > 1:
        raise UsageError(f"import {args.kind} takes one PATH. Run it once for each store.")


def _plans(root: str, paths: list[Path], args: Namespace) -> list[FilePlan]:
    """A path takes the proposal, unless the plan names it too."""
    plans = []
    if args.plan:
        try:
            data = sys.stdin.buffer.read() if args.plan == "-" else Path(args.plan).read_bytes()
        except OSError as error:
            problem = f"The plan {args.plan} cannot be read ({error.strerror})"
            raise UsageError(f"{problem}. Give a JSON file, or - for stdin.") from None
        plans += read_plan(data.removeprefix(codecs.BOM_UTF8))
    named = {Path(root, plan.path).resolve() for plan in plans}
    plans += [FilePlan(str(path.absolute())) for path in paths if path.resolve() not in named]
    for plan in plans:
        plan.kind = plan.kind or args.entry_kind
        plan.split = plan.split or args.split
    return plans


def _read(project: Project, path: Path, args: Namespace) -> list[Record]:
    if args.kind == _DIARY:
        return diary.read(project, path, args.tags)
    return read_store(args.kind, path, args.project)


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


def _outlined(report: ImportReport, place: str, files: list[list[str]], page: int) -> list[str]:
    lines, count = page_of(files, page)
    lines += _summary(report, place, dry_run=True)
    if page < count:
        lines.append(f"Page {page} of {count}. For the next, run this again with --page {page + 1}")
    elif count > 1:
        lines.append(f"Page {page} of {count}, the last.")
    return lines


def _listed(report: ImportReport, *, dry_run: bool) -> list[str]:
    lines = [report.diff] if dry_run and report.diff else []
    for outcome in RECORD_OUTCOMES:
        verb = FORESEEN[outcome] if dry_run else outcome.replace("_", " ")
        lines += [_record_line(verb, record) for record in report.with_outcome(outcome)]
    return lines


def _summary(report: ImportReport, place: str, *, dry_run: bool) -> list[str]:
    lines = [f"warning: {warning}" for warning in report.warnings[:_SHOWN_WARNINGS]]
    if more := report.warnings[_SHOWN_WARNINGS:]:
        lines.append(f"warning: and {len(more)} more, which --json lists.")
    counts = [
        f"{len(report.with_outcome(outcome))} {outcome.replace('_', ' ')}"
        for outcome in RECORD_OUTCOMES
    ]
    lines.append(f"{counted(len(report.records), 'record')} in {place}: {', '.join(counts)}.")
    if dry_run:
        lines.append("This was a dry run, so nothing was written.")
    return lines


def _record_line(verb: str, record: Record) -> str:
    subject = record.source
    if record.name:
        subject = f"{record.kind} {record.name} ({record.source})"
    if record.remarks:
        return f"{verb}: {subject}: {'; '.join(record.remarks)}"
    return f"{verb}: {subject}"
