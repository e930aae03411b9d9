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
from memtoad.project import DECISIONS, Project

_LOCK = "memtoad_recorder.lock"
_LOCK_SECONDS = 3
STATE_FILES = (historian_state.FILE, cursor.FILE, _LOCK)


class MissedCommit(NamedTuple):
    """A commit that went in without the diary."""

    commit: str
    miss: rule.Miss


class News(NamedTuple):
    """The commits that were made since a command began."""

    commits: list[str]  # oldest first; only those that the rule applies to, and that still stand
    missed: MissedCommit | None  # the latest that missed the diary


def start(project: Project) -> None:
    """Mark where counting begins, unless that is known."""
    if cursor.read_cursor(project) is None:
        stamp = cursor.reflog_stamp(project)
        _move_cursor(project, stamp, read_reflog(project))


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
        made: list[str] = []
        for position in reversed(range(new_commits)):
            row = log.commits[position]
            changes = project.git.commit_changes(row.commit)
            since = log.before(position).update_needed_since(amending=row.is_amend)
            until = log.exact_time(row) + 1  # the time may have been rounded down
            if DECISIONS in changes or DECISIONS in unseen_updates(project, since, until):
                state = _full_run(row)
            elif not row.is_amend:
                state = state._replace(commits_since_last_full=state.commits_since_last_full + 1)

            if not row.is_gated or row.second < started or row.commit in log.undone:
                continue
            if row.is_amend and row.previous in made:
                made.remove(row.previous)
            made.append(row.commit)
            # An amend of a commit that has just missed answers for all of it.
            if row.is_amend and not missed.pop(row.previous, None) and row.previous:
                new = project.git.changes("diff-tree", "-r", row.previous, row.commit)
                changes = dict(amending.brought_in(changes, new))
            miss = rule.judge(project, changes)
            if miss and not _is_excused(project, row, since):
                missed[row.commit] = miss
        _move_cursor(project, stamp, log)
        if new_commits:
            authorship.record_hand_edits(project)
            historian_state.write_state(project, state)
        return News(made, MissedCommit(*missed.popitem()) if missed else None)


def _is_excused(project: Project, row: Row, since: float) -> bool:
    if unseen_updates(project, since):
        return True
    return exemptions.is_exempt_commit(project.git, row.commit)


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


def _move_cursor(project: Project, stamp: str, log: Reflog) -> None:
    newest = log.commits[0].commit if log.commits else cursor.NO_COMMIT
    cursor.write_cursor(project, cursor.Cursor(stamp, newest))
