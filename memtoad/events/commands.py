"""Around each shell command: guards, the gate, copies of what git may destroy, and recall."""

from __future__ import annotations

import os
import re

from memtoad.errors import MemtoadError
from memtoad.events import entry_news, project_of
from memtoad.gate.bracket import close_bracket, may_commit, open_bracket
from memtoad.guards import in_force
from memtoad.hosts import apply_patch
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.hosts.table import WEAKEN_VARIABLE
from memtoad.project import Project

# These git commands delete an ignored file, or write a commit's file over it, without asking.
_DESTRUCTIVE = "clean checkout switch stash worktree reset merge pull rebase".split()
_LOCK_SECONDS = 3  # the agent is waiting, and whoever holds the lock takes versions too

_OWN_COMMAND = r"""\bmemtoad(?:-diary|/__main__\.py)?["']? +-*[a-z]"""
# `git commit`, perhaps after `git add`, without a long option that an entry could be about.
_PLAIN_COMMIT = r"""(?:git add [^&;|\n]*&& )?git commit (?:"[^"]*"|'[^']*'|-?[\w ])*"""
_NOT_GITS_SUMMARY = r"(?m)^[^\s\[]"  # whose lines start with a bracket or a space


def before_command(event: Event) -> Reply:
    project = project_of(event)
    open_bracket(event)
    reply = _judge(event, project)
    if reply.denial:
        return reply
    if WEAKEN_VARIABLE in event.command:
        from memtoad.events.weakening import ask_about_command  # it loads the diary's parsers

        reply = reply.joined(ask_about_command(event.command))
    if project and _may_replace_files(event.command):
        reply = reply.joined(_keep_hand_edits(project))
    patched = apply_patch.files_in_command(event.command, event.cwd)
    if not patched:
        return reply
    # Few commands apply a patch, and this loads the index.
    from memtoad.events.offers import before_file

    return reply.joined(before_file(event._replace(files=patched)))


def _may_replace_files(command: str) -> bool:
    return "git" in command and any(word in command for word in _DESTRUCTIVE)


def _keep_hand_edits(project: Project) -> Reply:
    # Few commands come this far, and every one of them would wait for the import.
    from memtoad.diary import versions

    try:
        versions.catch_up(project, _LOCK_SECONDS)
    except (MemtoadError, OSError) as error:
        return Reply(notice=f"Memtoad: The diary's copies are not up to date. {error}")
    return SILENCE


def _bring_back_notes(project: Project) -> Reply:
    """A note that `git clean` took with its file still counts for the commit."""
    if all(os.path.exists(project.diary_path(name)) for name in project.ignored_diary_files):
        return SILENCE
    from memtoad.diary.recovery import bring_back

    return Reply(context="\n".join(bring_back(project, _LOCK_SECONDS)))


def _judge(event: Event, project: Project | None) -> Reply:
    guarded = project is not None and bool(in_force.on_commands(project))
    committing = may_commit(event.command)
    if not guarded and not committing:
        return SILENCE
    # Few commands come this far, and each of the two parts takes an interpreter start to load.
    from memtoad.guards.guard import Budget

    budget = Budget()
    reply = SILENCE
    if project and guarded:
        from memtoad.guards.commands import judge_shell_command

        reply = judge_shell_command(event, project, budget)
    if committing and not reply.denial:
        from memtoad.gate.before_commit import judge_command

        if project:
            reply = reply.joined(_bring_back_notes(project))
        reply = reply.joined(judge_command(event, budget))
    return reply


def after_command(event: Event) -> Reply:
    recorded = SILENCE
    if brackets := close_bracket(event):
        # Few commands move HEAD, and this takes an interpreter start to load.
        from memtoad.gate.after_commit import review_commits

        recorded = review_commits(event, brackets)
        if _is_uneventful_commit(event):
            return recorded  # it has no error to explain, and its message is about finished work
    if not event.command:  # a background task's notice
        return recorded
    try:
        return _with_recall(recorded, event)
    except MemtoadError:
        if recorded == SILENCE:
            raise
        return recorded  # this is said only once, and the next command meets the error again


def _is_uneventful_commit(event: Event) -> bool:
    if event.failed or re.search(_NOT_GITS_SUMMARY, event.output):
        return False
    return bool(re.fullmatch(_PLAIN_COMMIT, event.command))


def _with_recall(reply: Reply, event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return reply
    is_own = "memtoad" in event.command and bool(re.search(_OWN_COMMAND, event.command))
    only_saved = is_own and not _may_replace_files(event.command)  # which the agent knows
    reply = reply.joined(entry_news(event, project, silently=only_saved))
    if is_own or project.config.recall != "full":
        return reply  # our own commands' input and output quote the entries
    # The index takes an interpreter start to load, and the commands above have no use for it.
    from memtoad.events.offers import offer_for_command

    return offer_for_command(reply, event, project)
