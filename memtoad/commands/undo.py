"""`undo`: take back the last save."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary import committed
from memtoad.diary.guard_losses import GuardLoss
from memtoad.diary.restore import undo
from memtoad.diary.write import journal
from memtoad.diary.write.consent import Consent, current_session, losses_from
from memtoad.gate import staging
from memtoad.project import Project, current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")


def run(args: Namespace) -> Result:
    project = current_project()
    consent = Consent.of_this_process()
    if not (args.dry_run or consent.is_person):
        undo(project, dry_run=True)  # the user is not asked about one that would be refused anyway
        consent.require(_losses(project))
    diff = undo(project, dry_run=args.dry_run)
    verb = "Would take" if args.dry_run else "Took"
    text = f"{verb} back the last save:\n\n{diff}"
    if not args.dry_run and (stale := staging.staged_otherwise(project)):
        text += f"\nThe next commit may still hold it. Run `{staging.add_command(project, stale)}`."
    return Result({"diff": diff, "dry_run": args.dry_run}, text)


def _losses(project: Project) -> list[GuardLoss]:
    """An agent may take back a guard of its own session, until that is committed."""
    last = journal.last_save(project)
    reverted = {revision.name: revision.before or "" for revision in last.revisions}
    saved = {revision.name: revision.after or "" for revision in last.revisions}
    losses = losses_from(project, saved, reverted)
    if not (losses and last.session and last.session == current_session()):
        return losses
    if not (project.git_dir and project.git.commit_id("HEAD")):
        return []
    held = committed.at_revision(project, "HEAD").diary.texts
    lost = {loss.before.key for loss in losses_from(project, held, reverted)}
    return [loss for loss in losses if loss.before.key in lost]
