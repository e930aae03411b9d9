"""Counting commits for the historian, and noticing those that missed the diary."""

from __future__ import annotations

import time
from typing import NamedTuple

from memtoad import files
from memtoad.diary import authorship
from memtoad.gate import amending, cursor, exemptions, historian_state, rule
from memtoad.gate.historian_state import HistorianState
from memtoad.gate.reflog import Reflog, Row, read_reflog
from memtoad.gate.unseen import unseen_updates
from memtoad.project import Project

_LOCK = "memtoad_recorder.lock"
_LOCK_SECONDS = 3
STATE_FILES = (historian_state.FILE, cursor.FILE, _LOCK)


class MadeCommit(NamedTuple):
    """A commit that git holds."""

    id: str
    parent: str  # the first, if it has any
    message: str
    changes: rule.Changes


class News(NamedTuple):
    """The commits that were made since a command began."""

    commits: list[MadeCommit]  # oldest first; those that the rule applies to and that still stand
    missed: dict[str, rule.Miss]  # by commit, the oldest first
    head: str


def record(project: Project, started: float, committing: bool) -> News:
    """Count each new commit once, and return those made after `started`.

    `committing` says that the command that began then may have made a commit.
    """
    with files.locked(cursor.state_path(project, _LOCK), _LOCK_SECONDS):
        stamp = cursor.reflog_stamp(project)  # first, so that a commit made meanwhile stays news
        log = read_reflog(project)
        new_commits = _count_new(project, log, started, committing)
        state = historian_state.read_state(project)
        missed: dict[str, rule.Miss] = {}
        made: dict[str, MadeCommit] = {}
        for position in reversed(range(new_commits)):
            row = log.commits[position]
            commit = _read_commit(project, row.commit)
            changes = commit.changes
            since = log.before(position).update_needed_since(amending=row.is_amend)
            until = log.exact_time(row) + 1  # the time may have been rounded down
            if project.diary.decisions in changes or project.diary.decisions in unseen_updates(
                project, since, until
            ):
                state = _full_run(row)
            elif not row.is_amend:
                state = state._replace(commits_since_last_full=state.commits_since_last_full + 1)

            if not row.is_gated or row.second < started or row.commit in log.undone:
                continue
            if row.is_amend:
                made.pop(row.previous, None)
            made[row.commit] = commit
            # An amend of a commit that has just missed answers for all of it.
            if row.is_amend and not missed.pop(row.previous, None) and row.previous:
                new = project.git.changes("diff-tree", "-r", row.previous, row.commit)
                changes = amending.brought_in(project, changes, new)
            miss = rule.judge(project, changes)
            if miss and not _is_excused(project, commit, since):
                missed[row.commit] = miss
        cursor.move(project, stamp, log.newest)
        if new_commits:
            authorship.record_hand_edits(project)
            historian_state.write_state(project, state)
        return News(list(made.values()), missed, log.head)


def _read_commit(project: Project, commit: str) -> MadeCommit:
    text, changes = project.git.show(commit, "%P%n%B")
    parents, _, message = text.partition("\n")
    return MadeCommit(commit, parents.partition(" ")[0], message, changes)


def _is_excused(project: Project, commit: MadeCommit, since: float) -> bool:
    return exemptions.is_exempt_message(commit.message) or bool(unseen_updates(project, since))


def _count_new(project: Project, log: Reflog, started: float, committing: bool) -> int:
    commits = [row.commit for row in log.commits]
    place = cursor.read_cursor(project)
    if place and place.last_counted == cursor.NO_COMMIT:
        return len(commits)
    if place and place.last_counted in commits:
        return commits.index(place.last_counted)
    # With no place to count from, only a commit by the command that just ran is surely new.
    if committing and commits and log.commits[0].second >= started:
        return 1
    return 0


def _full_run(row: Row) -> HistorianState:
    date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(row.second))
    return HistorianState(last_full_run_commit=row.commit, last_full_run_date=date)
