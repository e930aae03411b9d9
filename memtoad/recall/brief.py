"""The briefing: what a session should know first, within a budget."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from memtoad.diary.model import ENTRY_FILES, Kind
from memtoad.project import SESSION, Project
from memtoad.recall.excerpts import flowed
from memtoad.recall.index import Index, with_index
from memtoad.recall.index.records import SessionSummary
from memtoad.recall.surroundings import Surroundings, survey
from memtoad.text.dates import Date

DEFAULT_BUDGET = 2000  # tokens
CHARACTERS_PER_TOKEN = 4  # the usual estimate for English
_HOST_CAP = 9500  # UTF-16 units. Past 10,000 the model gets only a preview.
_UNFILLED = "Memtoad: the project diary is empty. Run /bootstrap to write its first entries."
_LATEST_NOTES = 3  # older ones rarely bear on today's work
_CANDIDATES = 80  # more entries of one kind than the largest briefing holds
_NAME_LENGTH = 50  # enough of a note or an open item to recognise it by
# The most of the room that one text may take, so that it cannot crowd out the rest.
_STATE_SHARE = 0.3
_NOTE_SHARE = 0.08
_OPEN_ITEM_SHARE = 0.05
_SHORTEST_CUT = 100  # anything shorter says nothing
_CUT_MARK = "… (cut)"
# An item is long, and waits for the others, when it passes both of these.
_LONG_SHARE = 0.25
_LONG_SIZE = 300

_NEARBY = "about the current folder or a changed file"
_FROM_BRANCH = "from this branch"
_BY_DATE = "by date"
_PRECEDENCE = (_NEARBY, _FROM_BRANCH, _BY_DATE)


class _Section(NamedTuple):
    title: str
    share: float  # of the room, held for the section before the rest is dealt out


_SECTIONS = {
    "state": _Section("Current state", 1.0),  # it is cut to size instead
    "note": _Section("Latest notes", 0.16),
    "open item": _Section("Open items", 0.16),
    "decision": _Section("Decisions", 0.23),
    "lesson": _Section("Lessons", 0.23),
}


class Item:
    """One line that the briefing may hold."""

    def __init__(self, kind: str, name: str, line: str, reason: str) -> None:
        self.kind = kind
        self.name = name
        self.line = line
        self.reason = reason
        self.included = False

    @property
    def cost(self) -> int:
        """The room that the line takes, with its line break."""
        return size(self.line) + 1

    def verdict(self) -> Verdict:
        """Say why the item is in or out."""
        reason = self.reason if self.included else f"{self.reason}; no room was left"
        return Verdict(self.kind, self.name, self.included, reason)


class Verdict(NamedTuple):
    """Why something is in the briefing or not. The fields are published as JSON."""

    kind: str
    name: str
    included: bool
    reason: str


class Briefing(NamedTuple):
    """The text, and an account of it."""

    text: str
    left_out: dict[str, int]  # by kind of item
    verdicts: list[Verdict]  # only when an explanation was asked for


def size(text: str) -> int:
    """Measure text as the host does, in UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def room_for(budget: int) -> int:
    """Return the `size` that a budget of tokens allows."""
    return min(CHARACTERS_PER_TOKEN * budget, _HOST_CAP)


def age(day: Date) -> str:
    """Say how long ago the session file was updated."""
    if not day.month:
        return "age unknown"
    days = day.days_ago()
    if days == 0:
        return "updated today"
    return f"updated {_counted(days, 'day')} ago"


def brief(
    project: Project,
    cwd: str,
    budget: int = DEFAULT_BUDGET,
    *,
    explain: bool = False,
    with_state: bool = True,
) -> Briefing:
    """Return the briefing for someone working in `cwd`. `with_state` covers the notes too."""
    room = room_for(budget)
    return with_index(project, lambda index: _brief(index, cwd, room, explain, with_state))


def _brief(index: Index, cwd: str, room: int, explain: bool, with_state: bool) -> Briefing:
    session = index.session()
    if not (session.state or session.note_count or session.open_item_count or index.total()):
        return Briefing(_UNFILLED[:room], {}, [])
    if not with_state:
        session = session._replace(state="", notes=[], note_count=0)
    totals = {
        "state": 1 if session.state else 0,
        "note": session.note_count,
        "open item": session.open_item_count,
    }
    around = survey(index, cwd)
    items = _session_items(session, around, room)
    for kind in ENTRY_FILES:
        totals[kind] = index.count(kind).active
        items += _entry_items(index, kind, around)

    text, left_out = _laid_out(index, items, totals, room)
    if not explain:
        return Briefing(text, left_out, [])
    verdicts = [item.verdict() for item in items]
    return Briefing(text, left_out, verdicts + _unweighed(index, session, items))


def _laid_out(
    index: Index, items: list[Item], totals: dict[str, int], room: int
) -> tuple[str, dict[str, int]]:
    """Return the text, and how many items of each kind it leaves out."""
    lines = ["Project memory from diary/ (Memtoad)."]
    if index.has_conflicts():
        lines.append("The diary has merge conflict markers; `merge` resolves them.")
    titles = {kind: f"\n## {section.title}" for kind, section in _SECTIONS.items()}
    titles["state"] += f" ({age(index.session().updated)})"
    longest_footer = _footer(index.project, totals)
    _choose(items, titles, room - size("\n".join([*lines, longest_footer])))

    left_out = {}
    for kind, title in titles.items():
        chosen = [item.line for item in items if item.kind == kind and item.included]
        if chosen:
            lines += [title, *chosen]
        left_out[kind] = totals[kind] - len(chosen)
    text = "\n".join([*lines, _footer(index.project, left_out)])
    if size(text) > room:
        text = f"Left out: all {sum(totals.values())} items. Raise --budget."[:room]
    return text, left_out


def _session_items(session: SessionSummary, around: Surroundings, room: int) -> list[Item]:
    def is_nearby(text: str) -> bool:
        return any(path in text for path in around.paths)

    items = []
    if session.state:
        state = _clipped(session.state, room * _STATE_SHARE)
        items.append(Item("state", "state", state, "always first"))

    notes = []
    for note in session.notes:
        reason = _BY_DATE
        if is_nearby(note.text):
            reason = _NEARBY
        elif note.branch and note.branch == around.branch:
            reason = _FROM_BRANCH
        text = _clipped(note.text, room * _NOTE_SHARE)
        line = f"- {note.day.iso()}: {text}" if note.day else f"- {text}"
        notes.append(Item("note", text[:_NAME_LENGTH], line, reason))
    notes.sort(key=lambda item: _PRECEDENCE.index(item.reason))

    open_items = []
    for number, whole in enumerate(session.open_items, 1):
        reason = _NEARBY if is_nearby(whole) else "in the list's order"
        text = _clipped(whole, room * _OPEN_ITEM_SHARE)
        open_items.append(Item("open item", text[:_NAME_LENGTH], f"{number}. {text}", reason))
    open_items.sort(key=lambda item: item.reason != _NEARBY)
    return items + notes[:_LATEST_NOTES] + open_items


def _entry_items(index: Index, kind: Kind, around: Surroundings) -> list[Item]:
    groups = {_NEARBY: around.nearby, _FROM_BRANCH: around.from_branch, _BY_DATE: None}
    reasons: dict[int, str] = {}
    for reason, among in groups.items():
        numbers = index.newest_active(kind, _CANDIDATES, among)
        numbers.sort(key=lambda number: number not in around.from_branch)
        for number in numbers:
            reasons.setdefault(number, reason)
    items = []
    for number in list(reasons)[:_CANDIDATES]:
        entry = index.entry(number)
        line = f"- {entry.slug}: {flowed(entry.statement)}"
        items.append(Item(kind, entry.slug, line, reasons[number]))
    return items


def _unweighed(index: Index, session: SessionSummary, items: list[Item]) -> list[Verdict]:
    """Account for what never became an item."""
    verdicts = []
    older_notes = session.note_count - _LATEST_NOTES
    if older_notes > 0:
        reason = "only three notes are weighed"
        verdicts.append(Verdict("note", f"{older_notes} more", False, reason))
    weighed = {item.name.casefold() for item in items}
    for listing in sorted(index.listings(), key=lambda listing: (listing.kind, listing.line)):
        if listing.key in weighed:
            continue
        reason = listing.status
        if listing.status == "active":
            reason = "older than those that were weighed"
        verdicts.append(Verdict(listing.kind, listing.key, False, reason))
    return verdicts


def _clipped(text: str, limit: float) -> str:
    line = " ".join(text.split())
    length = max(_SHORTEST_CUT, int(limit))
    if len(line) <= length:
        return line
    return line[: length - len(_CUT_MARK) - 1].rstrip() + _CUT_MARK


def _choose(items: list[Item], titles: dict[str, str], room: int) -> None:
    """Fill each section's share, then deal out the rest in turns. The longest items come last."""
    left = room
    opened = set()

    def take(item: Item, limit: float) -> int:
        """Include an item if it fits, and return the room that this took."""
        nonlocal left
        cost = item.cost
        if item.kind not in opened:
            cost += size(titles[item.kind]) + 1
        if cost > min(limit, left):
            return 0
        item.included = True
        left -= cost
        opened.add(item.kind)
        return cost

    long_cost = max(room * _LONG_SHARE, _LONG_SIZE)
    queues: dict[str, deque[Item]] = {kind: deque() for kind in _SECTIONS}
    for item in items:
        if item.cost <= long_cost or item.kind == "state":
            queues[item.kind].append(item)
    for kind, queue in queues.items():
        share = room * _SECTIONS[kind].share
        while queue and (cost := take(queue[0], share)):
            share -= cost
            queue.popleft()
    while any(queues.values()):
        for queue in queues.values():
            if queue:
                take(queue.popleft(), left)
    for item in items:
        if not item.included:
            take(item, left)


def _footer(project: Project, left_out: dict[str, int]) -> str:
    parts = [_counted(count, kind) for kind, count in left_out.items() if count]
    more = f"`{project.command} search WORDS`, `show SLUG` or `status`"
    if left_out["note"]:
        more += f"; the notes are in {SESSION}"
    return f"\nLeft out: {', '.join(parts) or 'nothing'}. For more: {more}."


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
