"""The user is asked before an agent weakens a guard, or told afterwards if nothing foretold it."""

from __future__ import annotations

import os
import re

from memtoad.diary import committed
from memtoad.diary.guard_losses import GuardLoss, listed
from memtoad.diary.write.consent import losses_from
from memtoad.events import entry_texts
from memtoad.gate.bracket import concludes_operation, read_head
from memtoad.gate.ignored_diary import read_moves
from memtoad.hosts.messages import SILENCE, Event, FileUse, Reply
from memtoad.hosts.table import WEAKEN_VARIABLE
from memtoad.project import Project
from memtoad.text import markdown

_ASSIGNMENT = rf"""{WEAKEN_VARIABLE} *= *("[^"]*"|'[^']*'|[^\s;&|]*)"""


def ask_about_command(command: str) -> Reply:
    """Put a command that sets the variable to the user, whatever the allow rules say."""
    slugs = _named_guards(command)
    if not slugs:
        return SILENCE
    return Reply(question=f"Memtoad: this command weakens or ends the guard {', '.join(slugs)}.")


def ask_about_edit(project: Project, file: FileUse, name: str) -> Reply:
    """Put an edit of the decisions or lessons to the user, if a guard would block less after it."""
    texts = entry_texts(project)
    if markdown.conflict_lines(texts[name]):  # resolving a conflict has to drop one side
        return SILENCE
    edited, _loose = file.applied_to(texts[name])  # what those pieces do is told afterwards
    losses = losses_from(project, texts, {name: edited})
    if not losses:
        return SILENCE
    return Reply(question=f"Memtoad: with this edit of {name}, {listed(losses)}.")


def tell_of_losses(event: Event, project: Project, earlier: dict[str, str], head: str) -> Reply:
    """Report what the guards have lost since the files had other text, and HEAD was at `head`."""
    if concludes_operation(project):  # the files hold another branch's changes, and HEAD does not
        return SILENCE
    texts = entry_texts(project)
    for name in project.ignored_diary_files:
        if not os.path.exists(project.diary_path(name)):  # it comes back from its kept versions
            texts[name] = earlier.get(name, "")
    agreed = _named_guards(event.command)
    losses = [
        loss for loss in losses_from(project, earlier, texts) if loss.before.slug not in agreed
    ]
    if losses and project.git_dir and project.diary.lessons not in project.ignored_diary_files:
        losses = _not_brought_by_git(project, losses, texts, head)
    if not losses:
        return SILENCE
    notice = f"Memtoad: the diary has changed, and {listed(losses)}."
    if event.moment == "stop":  # the model has finished
        return Reply(notice=notice)
    advice = "Unless the user asked for that, put it back and tell them."
    return Reply(context=f"{notice} {advice}", notice=notice)


def _named_guards(command: str) -> list[str]:
    values = [value.strip("\"'") for value in re.findall(_ASSIGNMENT, command)]
    return [slug.strip() for value in values for slug in value.split(",") if slug.strip()]


def _not_brought_by_git(
    project: Project, losses: list[GuardLoss], texts: dict[str, str], head: str
) -> list[GuardLoss]:
    """After a pull or a switch, only what the commit that it led to does not explain is news."""
    if read_head(project) == head:
        return losses
    for move in read_moves(project):
        if not move.is_commit:
            brought = committed.at_revision(project, move.commit).diary
            by_name = {
                project.diary.counterpart(name): text for name, text in brought.texts.items()
            }
            unexplained = {loss.before.key for loss in losses_from(project, by_name, texts)}
            return [loss for loss in losses if loss.before.key in unexplained]
        if move.previous == head:  # only new commits lie between
            return losses
    return []  # without a reflog, nothing tells a commit from a pull
