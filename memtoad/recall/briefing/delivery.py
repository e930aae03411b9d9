"""Briefing a context, and later telling it only what has changed since."""

from __future__ import annotations

import json
from typing import NamedTuple

from memtoad.counts import count_entries
from memtoad.project import Project
from memtoad.recall.advertised import command_for
from memtoad.recall.briefing import mentions, progress, wording
from memtoad.recall.briefing.compose import Briefing, Request, compose
from memtoad.recall.briefing.mentions import Mention
from memtoad.recall.briefing.names import name_list
from memtoad.recall.briefing.room import (
    DEFAULT_BUDGET,
    HOST_CAP,
    Room,
    clipped,
    line_cost,
    room_for,
)
from memtoad.recall.index import Index, with_index
from memtoad.session_facts import SessionFacts

_MOST_CHANGES = 300  # more entries than an update has room to name
_STATE_LENGTH = 2400  # what a briefing with room to spare gives it
_LINE_LENGTH = 400  # of a note, an open item or the reason for retiring an entry
_CLOSED_LENGTH = 100  # the context knows the item, and only has to recognise it
_NEW_TITLE = "\n## New entries"
_CHANGED_TITLE = "\n## Changed entries"
_ENDED_TITLE = "\n## No longer in force"


class Snapshot(NamedTuple):
    """The diary as it stood when a context was last briefed."""

    root: str
    state: str
    arc: str
    notes: list[str]
    open_items: list[str]
    edition: str  # of the entries


def brief_context(project: Project, request: Request, facts: SessionFacts) -> str:
    """Return what changed since a context was last briefed, or else its briefing."""
    before = _kept_snapshot(facts)

    def read(index: Index) -> Briefing:
        now = _snapshot(index)
        update = _since(index, before, now) if before and before.root == now.root else None
        _keep_snapshot(index, facts, now)
        return update or compose(index, request)

    return _delivered(project, with_index(project, read), facts, is_repeat=bool(before))


def changed_entries(project: Project, facts: SessionFacts, *, silently: bool) -> str:
    """Return what became of the entries, as through a pull, since a context last heard of them."""
    before = _kept_snapshot(facts)
    if before is None:
        return ""

    def read(index: Index) -> Briefing | None:
        now = before._replace(edition=index.edition())
        _keep_snapshot(index, facts, now)
        return None if silently else _since(index, before, now)

    update = with_index(project, read)
    return _delivered(project, update, facts, is_repeat=True) if update else ""


def name_pages(project: Project) -> list[str]:
    """Return the later parts of a briefing. A short one has none."""
    names = with_index(project, lambda index: name_list(index, project.config.briefing_limit))
    if names is None or project.config.briefing_limit <= HOST_CAP:
        return []
    return names.pages()


def _delivered(
    project: Project, briefing: Briefing, facts: SessionFacts, *, is_repeat: bool
) -> str:
    if is_repeat:  # these may have changed, so the other hooks should give them again
        facts.forget(list(briefing.named))
    count_entries(project, "offered", briefing.in_full)
    facts.add_new(list(briefing.in_full))
    return briefing.text


def _snapshot(index: Index) -> Snapshot:
    session = index.session()
    notes = [note.text for note in session.notes]
    root = index.project.root
    return Snapshot(root, session.state, index.arc(), notes, session.open_items, index.edition())


def _keep_snapshot(index: Index, facts: SessionFacts, snapshot: Snapshot) -> None:
    facts.keep("snapshot", json.dumps(snapshot))
    # A large diary has many versions, so they are stored once for all sessions.
    record = _versions_record(snapshot)
    if "complete" not in record:
        record.keep("versions", index.versions())
        record.add_new(["complete"])


def _kept_snapshot(facts: SessionFacts) -> Snapshot | None:
    """One that is damaged, or of another shape, counts as none."""
    try:
        return Snapshot(*json.loads(facts.kept("snapshot") or ""))
    except (ValueError, TypeError):
        return None


def _versions_record(snapshot: Snapshot) -> SessionFacts:
    """Lying among the sessions' records, it is cleared away with them."""
    return SessionFacts("edition", snapshot.edition)


def _since(index: Index, before: Snapshot, now: Snapshot) -> Briefing | None:
    """Return the update, which is empty if nothing changed, or None if that cannot be told."""
    if before == now:  # the usual case, which spares comparing thousands of versions
        return Briefing("", {})
    stored = _versions_record(before).kept("versions")
    if stored is None:
        return None
    old_versions = set(stored.split("\n"))
    new_versions = set(index.versions().split("\n"))
    went = _keys(old_versions - new_versions)
    came = _keys(new_versions - old_versions)
    progress_lines = _progress_lines(index, before, now) if before[:-1] != now[:-1] else []
    if not (progress_lines or went or came):
        return Briefing("", {})

    command = command_for(index.project)
    header = [wording.UPDATE_INTRODUCTION.format(command=command)]
    if index.has_conflicts():
        header.append(wording.CONFLICTS)
    frame = line_cost(*header, _ENDED_TITLE, wording.more_changes(command, len(went | came)))
    frame += mentions.section_cost(_NEW_TITLE) + mentions.section_cost(_CHANGED_TITLE)
    room = Room(room_for(DEFAULT_BUDGET) - frame)
    if not room.take(line_cost(*progress_lines)):
        return None
    numbers = index.active(index.with_keys(sorted(came)[:_MOST_CHANGES]))
    entries = [Mention(name, "changed") for name in index.active_names(numbers)]
    mentions.give_names(entries, room)
    ended = [_ending(index, key) for key in sorted(went - came)[:_MOST_CHANGES]]
    ended = [line for line in ended if room.take(line_cost(line))]
    mentions.give_fully(index, entries, room)
    mentions.mark_stale(index, entries, room)

    new = [entry for entry in entries if entry.name.slug.casefold() not in went]
    changed = [entry for entry in entries if entry.name.slug.casefold() in went]
    lines = header + progress_lines
    lines += mentions.section(_NEW_TITLE, new) + mentions.section(_CHANGED_TITLE, changed)
    lines += _titled(_ENDED_TITLE, ended)
    untold = len(went | came) - len(ended) - len([entry for entry in entries if entry.included])
    if untold > 0:
        lines.append(wording.more_changes(command, untold))
    return Briefing(
        "\n".join(lines),
        {},
        named=[entry.name.slug for entry in entries],
        in_full=[entry.name.slug for entry in entries if entry.depth == "in full"],
    )


def _keys(versions: set[str]) -> set[str]:
    return {version.partition(" ")[2] for version in versions if version}


def _progress_lines(index: Index, before: Snapshot, now: Snapshot) -> list[str]:
    session = index.session()
    titles = progress.section_titles(session)
    lines = []
    if now.state != before.state:
        lines += [titles["state"], clipped(now.state, _STATE_LENGTH) or "None is recorded."]
    if now.arc and now.arc != before.arc:
        lines += [titles["arc"], clipped(now.arc, _STATE_LENGTH)]

    new_notes = [note for note in session.notes if note.text not in before.notes]
    notes = [progress.note_line(note, _LINE_LENGTH) for note in new_notes[: progress.LATEST_NOTES]]
    if len(new_notes) > len(notes):
        notes.append(wording.more_notes(index.project))
    lines += _titled("\n## New notes", notes)

    opened = []
    for number, text in enumerate(now.open_items, 1):
        if text not in before.open_items:
            opened.append(f"{number}. {clipped(text, _LINE_LENGTH)}")
    lines += _titled("\n## New open items", opened)

    closed = [text for text in before.open_items if text not in now.open_items]
    return lines + _titled(
        "\n## Items closed or reworded", [f"- {clipped(text, _CLOSED_LENGTH)}" for text in closed]
    )


def _ending(index: Index, key: str) -> str:
    """Say why an entry is no longer active."""
    numbers = index.with_keys([key])
    if not numbers:
        return f"- {key}: not in the diary any more"
    entry = index.entry(min(numbers))
    if entry.retired:
        return f"- {entry.slug}: retired {clipped(entry.retired, _LINE_LENGTH)}"
    if entry.superseded_by:
        return f"- {entry.slug}: superseded by {entry.superseded_by}"
    return f"- {entry.slug}: {entry.status}"


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *lines] if lines else []
