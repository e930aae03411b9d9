"""What the commands that write the diary share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.write import save as writer
from memtoad.diary.write.report import Report
from memtoad.project import current_project


def add_write_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument(
        "--allow-secrets", action="store_true", help="save text that only looks like a secret"
    )


def save_batch(args: Namespace, wanted: object) -> Result:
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
