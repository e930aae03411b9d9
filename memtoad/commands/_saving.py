"""What the commands that write the diary share."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.write.changes import Effect, Outcome, SaveReport
from memtoad.diary.write.rooting import rooted_batch
from memtoad.diary.write.save import save
from memtoad.findings import Finding
from memtoad.gate import staging
from memtoad.gate.commit_mode import lacks_update
from memtoad.git import GitError
from memtoad.guards.faults import guard_faults
from memtoad.guards.guard import Budget
from memtoad.project import current_project

_PREVIEWS: dict[Outcome, str] = {
    "added": "would add",
    "updated": "would update",
    "skipped": "would skip",
}
_STILL_WANTED = (
    "That note is already in the diary, so the commit gate still wants one for this work. "
    "Write a note that says why these changes were made."
)


def add_write_options(parser: ArgumentParser) -> None:
    """Add the options that `save_batch` reads."""
    parser.add_argument(
        "--stage", action="store_true", help="then stage the diary files that git does not ignore"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument(
        "--allow-secrets", action="store_true", help="save text that only looks like a secret"
    )


def save_batch(args: Namespace, batch: object) -> Result:
    """Save a batch, which may be any JSON value, in the current project."""
    if args.allow_secrets and isinstance(batch, dict):
        batch = {**batch, "allow_secrets": True}
    project = current_project()
    batch, rootings = rooted_batch(project, batch, os.getcwd())
    report = save(project, batch, dry_run=args.dry_run)
    report.warnings += rootings + guard_faults(project, report.entries, Budget())
    is_ready = True
    if _only_repeats_a_note(report) and lacks_update(project):
        report.warnings.append(Finding("warning", "no_diary_update", _STILL_WANTED))
        is_ready = project.config.commit_gate != "deny"
    if not args.stage or args.dry_run:
        return described(report)
    names = staging.stageable_files(project)
    try:
        report.staged = staging.stage(project, names)
    except GitError as error:
        message = (
            f"The diary is saved, but not staged ({error.message}). "
            f"Do not save again. Run: {staging.add_command(project, names)}"
        )
        report.warnings.append(Finding("warning", "not_staged", message))
        is_ready = False
    if late := [name for name in report.waiting if name in names]:
        message = f"Nothing that waits is staged. Next, run: {staging.add_command(project, late)}"
        report.warnings.append(Finding("warning", "not_staged", message))
        is_ready = False
    if not is_ready:  # in `note --stage WHY && git commit`, the commit must not go ahead
        return described(report)._replace(code=1)
    return described(report)


def _only_repeats_a_note(report: SaveReport) -> bool:
    return not report.diff and any(effect.name.startswith("note: ") for effect in report.results)


def described(report: SaveReport) -> Result:
    """Return a save's result."""
    lines = [_line(effect, dry_run=report.dry_run) for effect in report.results]
    lines += [f"staged {name}" for name in report.staged]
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
