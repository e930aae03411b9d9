"""What a resumed context is told: only what changed since it was last briefed."""

from __future__ import annotations

from memtoad.recall.advertised import command_for
from memtoad.recall.briefing import mentions, progress, wording
from memtoad.recall.briefing.compose import Briefing
from memtoad.recall.briefing.mentions import Mention
from memtoad.recall.briefing.room import DEFAULT_BUDGET, Room, clipped, line_cost, room_for
from memtoad.recall.briefing.snapshot import Snapshot, kept_versions
from memtoad.recall.index import Index

_MOST_CHANGES = 300  # more entries than an update has room to name
_STATE_LENGTH = 2400  # what a briefing with room to spare gives it
_LINE_LENGTH = 400  # of a note, an open item or the reason for retiring an entry
_CLOSED_LENGTH = 100  # the context knows the item, and only has to recognise it
_NEW_TITLE = "\n## New entries"
_CHANGED_TITLE = "\n## Changed entries"


def since(index: Index, before: Snapshot, now: Snapshot) -> Briefing | None:
    """Return the update, which is empty if nothing changed, or None if too much did."""
    if before == now:  # the usual case, which spares comparing thousands of versions
        return Briefing("", {})
    stored = kept_versions(before)
    if stored is None or before.root != now.root:
        return None
    old_versions = set(stored.split("\n"))
    new_versions = set(index.versions().split("\n"))
    if len(old_versions ^ new_versions) > _MOST_CHANGES:
        return None
    went = _keys(old_versions - new_versions)
    came = _keys(new_versions - old_versions)
    names = index.active_names(index.active(index.with_keys(came)))
    entries = [Mention(name, "changed") for name in names]
    progress_lines = _progress_lines(index, before, now)
    ended = [_ending(index, key) for key in sorted(went - came)]
    ended_lines = _titled("\n## No longer in force", ended)
    if not (progress_lines or entries or ended_lines):
        return Briefing("", {})

    header = [wording.update_introduction(command_for(index.project))]
    if index.has_conflicts():
        header.append(wording.CONFLICTS)
    frame = mentions.section_cost(_NEW_TITLE) + mentions.section_cost(_CHANGED_TITLE)
    room = Room(room_for(DEFAULT_BUDGET) - frame)
    names_cost = sum(entry.cost for entry in entries)
    if line_cost(*header, *progress_lines, *ended_lines) + names_cost > room.left:
        return None
    room.take(line_cost(*header, *progress_lines, *ended_lines))
    mentions.give_names(entries, room)
    mentions.give_fully(index, entries, room)
    mentions.mark_stale(index, entries, room)

    new = [entry for entry in entries if entry.name.slug.casefold() not in went]
    changed = [entry for entry in entries if entry not in new]
    lines = header + progress_lines
    lines += mentions.section(_NEW_TITLE, new)
    lines += mentions.section(_CHANGED_TITLE, changed)
    return Briefing(
        "\n".join(lines + ended_lines),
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
