"""What the agent is told after a command that moved HEAD."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from memtoad.counts import count_entries
from memtoad.errors import MemtoadError
from memtoad.gate import commit_mode, ignored_diary, remedy, rule
from memtoad.gate.bracket import Bracket, concludes_operation, read_head
from memtoad.gate.ignored_diary import Move
from memtoad.git import GitError
from memtoad.guards import patches
from memtoad.guards.guard import Budget, complaints
from memtoad.guards.lines import describe_violations, guards_on, violations
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project

_NAMED = 3  # commits or entries, in one message
_AMEND = "`git commit --amend --no-edit`, unless it is already pushed"


class _Commit(NamedTuple):
    """One of the command's commits that the rule applies to, and that still stands."""

    id: str
    is_replayed: bool  # it only brought in other commits' lines
    changes: rule.Changes
    miss: rule.Miss | None


def review_commits(event: Event, brackets: list[Bracket]) -> Reply:
    """Record a command's commits, and speak of what they break, miss or leave behind."""
    reply = SILENCE
    budget = Budget()
    for bracket in brackets:
        project = bracket.project
        made = _record(bracket)
        if not made:
            continue
        try:
            reply = reply.joined(_by_guards(event, project, made, budget))
        except GitError:
            raise
        except MemtoadError:  # the rule holds even if the diary cannot be read
            pass
        if project.config.commit_gate == "off" or concludes_operation(project):
            continue
        if not rule.sets_skip_variable(event.command):
            reply = reply.joined(_by_rule(event, project, made))
        reply = reply.joined(_left_behind(event, project, made))
    return reply


def _record(bracket: Bracket) -> list[_Commit]:
    """Store the hashes and the count for the commits in a bracket, and return them oldest first."""
    project = bracket.project
    moves = ignored_diary.read_moves(project)
    inside = _moves_inside(bracket, moves)
    seen = ignored_diary.stored_hashes(project)  # another session's bracket may overlap this one
    new = [move for move in reversed(inside) if move.is_commit and move.commit not in seen]
    if not new:
        return []
    gone = [commit for move in inside for commit in ignored_diary.taken_back(project, move)]
    ignored = ignored_diary.ignored_files(project, project.diary)
    # Nothing tells at which step of the command the text came, so it serves all of its commits.
    updated = ignored_diary.updated_files(project, ignored, moves[len(inside) :], gone)
    ignored_diary.store_hashes(project, [move.commit for move in new], ignored)
    made: dict[str, _Commit] = {}
    for move in new:
        message, changes = project.git.show(move.commit, "%B")
        with contextlib.suppress(MemtoadError):  # what the agent is told does not depend on it
            commit_mode.count_commit(project, move, project.diary.decisions in (*changes, *updated))
        if not move.is_gated:
            continue
        is_replayed = rule.is_replay(message) or (bracket.was_concluding and move == new[0])
        miss = None
        if not (updated or is_replayed or rule.is_exempt_message(message)):
            miss = _miss_of(project, move, changes, made.get(move.previous))
        made[move.commit] = _Commit(move.commit, is_replayed, changes, miss)
    return [commit for commit in made.values() if commit.id not in gone]


def _moves_inside(bracket: Bracket, moves: list[Move]) -> list[Move]:
    if bracket.head_before is None:  # the command plainly committed, so the last move is its own
        return moves[:1]
    if not bracket.head_before:  # an orphan branch begins amid other branches' moves
        starts = [move.subject.startswith("commit (initial)") for move in moves]
    else:
        starts = [move.previous == bracket.head_before for move in moves]
    return moves[: starts.index(True) + 1] if any(starts) else []


def _miss_of(
    project: Project, move: Move, changes: rule.Changes, parent: _Commit | None
) -> rule.Miss | None:
    # An amend of a commit that has just missed answers for all of it.
    if move.is_amend and move.previous and not (parent and parent.miss):
        new = project.git.changes("diff-tree", "-r", move.previous, move.commit)
        changes = rule.brought_in(project, changes, new)
    return rule.judge(project, changes)


def _by_guards(event: Event, project: Project, made: list[_Commit], budget: Budget) -> Reply:
    """Speak of the forbidden lines that the new commits added, and that are still there."""
    own = [commit for commit in made if not commit.is_replayed]
    guards = guards_on(project, {path for commit in own for path in commit.changes})
    if not guards or rule.waives_guards(event.command, project):
        return SILENCE
    changed = []
    for commit in own:
        changed += patches.of_commit(project.git, commit.id)
    # Taken as one change, a line that a later commit removed counts as moved.
    found = violations(guards, changed, budget)
    reply = complaints(event.facts, guards)
    if not found:
        return reply
    count_entries(project, "fired", [violation.guard.slug for violation in found])
    is_last = own[0].id == read_head(project)
    repair = f"stage the fix and run {_AMEND}" if is_last else "commit the fix"
    names = ", ".join(commit.id[:10] for commit in own[-_NAMED:])
    advice = f"Memtoad: a forbidden line was committed ({names}).\n{describe_violations(found)}"
    return Reply(context=f"{advice} Then {repair}.").joined(reply)


def _by_rule(event: Event, project: Project, made: list[_Commit]) -> Reply:
    """Speak of the latest commit that missed the diary."""
    for commit in reversed(made):
        if commit.miss:
            repair = _AMEND if commit.id == read_head(project) else "commit the diary"
            problem = f"commit {commit.id[:10]} {commit.miss.describe()}"
            update = remedy.ways_to_update(project, event.cwd)
            return Reply(context=f"Memtoad: {problem}. Run {update}, then {repair}.")
    return SILENCE


def _left_behind(event: Event, project: Project, made: list[_Commit]) -> Reply:
    """Name, once in a session, the new entries that a commit of code did not take along."""
    if not any(rule.code_in(project, commit.changes) for commit in made):
        return SILENCE
    patch = project.git.run("diff-index", "-U0", "HEAD", "--", *project.diary.of_entries)
    relabelled = re.findall(r"(?m)^-## ([\w-]+)", patch)
    added = [slug for slug in re.findall(r"(?m)^\+## ([\w-]+)", patch) if slug not in relabelled]
    if not event.facts.add_new([f"left behind {slug}" for slug in added]):
        return SILENCE
    return Reply(
        context=f"Memtoad: the commit left new entries behind ({', '.join(added[:_NAMED])}). If "
        f"they belong to it, stage {project.diary.folder}/ and run {_AMEND}."
    )
