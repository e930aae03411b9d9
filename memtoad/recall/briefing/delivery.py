"""Briefing a context, and keeping a record of what it was given."""

from __future__ import annotations

from memtoad.counts import count_entries
from memtoad.project import Project
from memtoad.recall.briefing import changes, snapshot
from memtoad.recall.briefing.compose import Briefing, Request, brief, compose
from memtoad.recall.briefing.snapshot import Snapshot
from memtoad.recall.index import Index, with_index
from memtoad.session_facts import SessionFacts


def brief_session(project: Project, cwd: str, shown: SessionFacts) -> str:
    """Return what changed since a session was last briefed, or else the whole briefing."""
    before = snapshot.kept(shown)

    def read(index: Index) -> tuple[Briefing, Snapshot]:
        now = snapshot.take(index)
        snapshot.keep_versions(index)
        if before and (update := changes.since(index, before, now)):
            return update, now
        return compose(index, Request(cwd)), now

    briefing, now = with_index(project, read)
    snapshot.keep(shown, now)
    if before:  # these may have changed, so the other hooks should give them again
        shown.forget(list(briefing.named))
    _record(project, briefing, shown)
    return briefing.text


def brief_subagent(project: Project, cwd: str, shown: SessionFacts) -> str:
    """Return the briefing without the notes, which tell of other work than its task."""
    briefing = brief(project, Request(cwd, with_notes=False))
    _record(project, briefing, shown)
    return briefing.text


def _record(project: Project, briefing: Briefing, shown: SessionFacts) -> None:
    count_entries(project, "offered", briefing.in_full)
    shown.add_new(list(briefing.in_full))
    known = shown.names()
    if known is not None or briefing.lacks_names:
        shown.keep_names(set(briefing.named).union(known or ()))
