"""Guards and entries for a file that the agent is about to read or change."""

from __future__ import annotations

import os

from memtoad.diary import access
from memtoad.diary.model import Entry
from memtoad.events import project_of
from memtoad.events._offering import Expected, offered
from memtoad.hosts.messages import SILENCE, Event, FileUse, Reply
from memtoad.project import Project, find_project
from memtoad.recall import unprompted
from memtoad.recall.index import Index, with_index
from memtoad.session_facts import SessionFacts


def handle(event: Event) -> Reply:
    own = project_of(event)
    if own is None:
        return SILENCE
    verdict = SILENCE
    offers: list[unprompted.Offer] = []
    subjects = []
    source = own
    for file in event.files:
        project = _project_holding(file.path, own)
        path = project.relative(file.path)
        if not path or path in project.diary:
            continue
        judged, found = _examine(event, project, file, path)
        verdict = verdict.joined(judged)
        if found:
            offers += found
            subjects.append(path)
            source = project
    if verdict.denial:  # a patch is refused as a whole, so its entries wait for the next try
        return verdict
    return verdict.joined(offered(event, source, offers, ", ".join(subjects)))


def _examine(
    event: Event, project: Project, file: FileUse, path: str
) -> tuple[Reply, list[unprompted.Offer]]:
    """Return the guards' verdict on one file, and the entries that bear on it."""
    editing = file.action != "read"
    recalling = project.config.recall == "full"
    if not editing and not recalling:
        return SILENCE, []

    def look_up(index: Index) -> tuple[list[Entry], list[unprompted.Offer]]:
        guarding = unprompted.guarding(index, path) if editing else []
        offers = _offers(index, event, file, path) if recalling else []
        return guarding, offers

    guarding, offers = with_index(project, look_up)
    if not guarding:
        return SILENCE, offers
    # No read and few edits meet a guard, and this takes a fifth of an interpreter start.
    from memtoad.guards.lines import judge_edit

    shown = SessionFacts(event.session, event.agent)
    return judge_edit(project, shown, file, path, guarding), offers


def _project_holding(path: str, own: Project) -> Project:
    """Return the session's project, as seen from the work tree in which a file lies."""
    holder = find_project(os.path.dirname(path))
    if holder and holder.root != own.root and holder.is_same_clone(own):
        access.prepare(holder)
        return holder
    return own


def _offers(index: Index, event: Event, file: FileUse, path: str) -> list[unprompted.Offer]:
    offers = unprompted.for_files(index, [path])
    if file.action != "read":
        offers += unprompted.for_identifiers(index, file.written())
        offers += unprompted.for_work(index, file.written(), Expected(event), file.replaced())
    return offers
