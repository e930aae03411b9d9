"""What the commands that write the diary share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.write.report import Effect, Outcome, Report
from memtoad.diary.write.save import save
from memtoad.project import current_project

_PREVIEWS: dict[Outcome, str] = {
    "added": "would add",
    "updated": "would update",
    "skipped": "would skip",
}


def add_write_options(parser: ArgumentParser) -> None:
    """Add the options that `save_batch` reads."""
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument(
        "--allow-secrets", action="store_true", help="save text that only looks like a secret"
    )


def save_batch(args: Namespace, batch: object) -> Result:
    """Save a batch, which may be any JSON value, in the current project."""
    if args.allow_secrets and isinstance(batch, dict):
        batch = {**batch, "allow_secrets": True}
    return described(save(current_project(), batch, dry_run=args.dry_run))


def described(report: Report) -> Result:
    """Return a save's result."""
    lines = [_line(effect, dry_run=report.dry_run) for effect in report.results]
    lines += [f"warning: {warning.message}" for warning in report.warnings]
    if not report.diff:
        lines.append("Nothing new to save.")
    elif report.dry_run:
        lines += ["", report.diff]
    return Result(report.published(), "\n".join(lines))


def _line(effect: Effect, *, dry_run: bool) -> str:
    verb = _PREVIEWS[effect.outcome] if dry_run else effect.outcome
    if effect.reason:
        return f"{verb} {effect.name} ({effect.reason})"
    return f"{verb} {effect.name}"
