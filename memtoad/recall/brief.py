"""The briefing: what a session should know first, within a budget."""

from __future__ import annotations

from memtoad.project import DIARY_FILES, SESSION, Project
from memtoad.recall.index import Index, with_index
from memtoad.recall.surroundings import Surroundings
from memtoad.text.dates import Date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_BUDGET = 2000
HOST_CAP = 9500  # UTF-16 units. Past 10,000 the model gets only a preview.
UNFILLED = "Memtoad: the project diary is empty. Run /bootstrap to write its first entries."
_LATEST_NOTES = 3
_CANDIDATES = 80
# Title, and the share of the budget that is held for the section before the rest is shared out.
_SECTIONS = {
    "state": ("Current state", 1.0),  # it is cut to size instead
    "note": ("Latest notes", 0.16),
    "open item": ("Open items", 0.16),
    "decision": ("Decisions", 0.23),
    "lesson": ("Lessons", 0.23),
}
_TIERS = ("about the current folder or a changed file", "from this branch", "by date")


class Item:
    """One line that the briefing may hold."""

    def __init__(self, kind: str, name: str, line: str, reason: str) -> None:
        self.kind = kind
        self.name = name
        self.line = line
        self.reason = reason
        self.cost = size(line) + 1
        self.included = False


class Briefing:
    """The `text`, the `items` that were weighed, and how many of each kind were `left_out`."""

    def __init__(self, text: str, items: list[Item], left_out: dict[str, int]) -> None:
        self.text = text
        self.items = items
        self.left_out = left_out
        self.unweighed: list[tuple[str, str, str]] = []

    def explanation(self) -> list[dict[str, Any]]:
        """Say why each item is in or out."""
        rows = [
            (i.kind, i.name, i.included, i.reason + ("" if i.included else "; no room was left"))
            for i in self.items
        ]
        rows += [(kind, name, False, reason) for kind, name, reason in self.unweighed]
        return [dict(zip(("kind", "name", "included", "reason"), row)) for row in rows]


def size(text: str) -> int:
    """Measure text as the host does."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def brief(
    project: Project, cwd: str, budget: int = DEFAULT_BUDGET, *, explain: bool = False
) -> Briefing:
    """Return the briefing for someone working in `cwd`. A token counts as four characters."""
    return with_index(project, lambda index: _brief(index, cwd, min(4 * budget, HOST_CAP), explain))


def _brief(index: Index, cwd: str, room: int, explain: bool) -> Briefing:
    session, counts = index.fact("session"), index.fact("counts")
    totals = {"state": int(bool(session["state"])), "note": session["note_count"]}
    totals["open item"] = session["item_count"]
    totals.update((kind, active) for kind, (_, active) in counts.items())
    if not any(totals.values()) and not any(total for total, _ in counts.values()):
        return Briefing(UNFILLED[:room], [], {})
    around = Surroundings(index, cwd)
    items = _session_items(session, around, room)
    items += [item for kind in counts for item in _entry_items(index, kind, around)]
    header = ["Project memory from diary/ (Memtoad)."]
    if any(index.fact(f"conflicted {name}") for name in DIARY_FILES):
        header.append("The diary has merge conflict markers; `merge` resolves them.")
    titles = {kind: f"\n## {title}" for kind, (title, _) in _SECTIONS.items()}
    titles["state"] += f" ({age(Date(*session['updated']))})"
    frame = [*header, _footer(index.project, totals)]
    _choose(
        items,
        {kind: size(title) + 1 for kind, title in titles.items()},
        room - size("\n".join(frame)),
    )
    lines, left_out = header, {}
    for kind, title in titles.items():
        chosen = [item.line for item in items if item.kind == kind and item.included]
        lines += [title, *chosen] if chosen else []
        left_out[kind] = totals[kind] - len(chosen)
    text = "\n".join([*lines, _footer(index.project, left_out)])
    if size(text) > room:
        text = f"Left out: all {sum(totals.values())} items. Raise --budget."[:room]
    briefing = Briefing(text, items, left_out)
    if explain:
        if (older := totals["note"] - _LATEST_NOTES) > 0:
            briefing.unweighed.append(("note", f"{older} more", "only three notes are weighed"))
        weighed = {item.name.casefold() for item in items}
        for kind, key, status in index.rows(
            "SELECT kind, key, status FROM entries ORDER BY kind, line"
        ):
            if key not in weighed:
                reason = "older than those that were weighed" if status == "active" else status
                briefing.unweighed.append((kind, key, reason))
    return briefing


def _session_items(session: dict[str, Any], around: Surroundings, room: int) -> list[Item]:
    places = [*around.files, *([f"{around.folder}/"] if around.folder else [])]

    def tier(text: str, branch: str = "") -> int:
        if any(place in text for place in places):
            return 0
        return 1 if branch and branch == around.branch else 2

    items = []
    if session["state"]:
        items.append(Item("state", "state", _clipped(session["state"], room * 0.3), "always first"))
    notes = session["notes"]
    notes.sort(key=lambda note: tier(note["text"], note["branch"]))
    for note in notes[:_LATEST_NOTES]:
        day = Date(*note["day"])
        lead = f"{day.iso()}: " if day else ""
        text = _clipped(note["text"], room * 0.08)
        items.append(
            Item("note", text[:50], f"- {lead}{text}", _TIERS[tier(note["text"], note["branch"])])
        )
    for number, text in sorted(enumerate(session["items"], 1), key=lambda pair: tier(pair[1])):
        reason = _TIERS[0] if tier(text) == 0 else "in the list's order"
        text = _clipped(text, room * 0.05)
        items.append(Item("open item", text[:50], f"{number}. {text}", reason))
    return items


def _entry_items(index: Index, kind: str, around: Surroundings) -> list[Item]:
    query = (
        "SELECT id FROM entries WHERE kind = ? AND status = 'active'%s "
        "ORDER BY day DESC, line LIMIT ?"
    )
    tiers: dict[int, int] = {}
    for tier, group in enumerate((around.nearby, around.from_branch, None)):
        if group is None or group:
            among = "" if group is None else f" AND +id IN ({', '.join(map(str, group))})"
            for (number,) in index.rows(query % among, kind, _CANDIDATES):
                tiers.setdefault(number, tier)
    ranked = sorted(tiers, key=lambda number: (tiers[number], number not in around.from_branch))
    items = []
    for number in ranked[:_CANDIDATES]:
        slug, statement = index.rows("SELECT slug, statement FROM texts WHERE id = ?", number)[0]
        items.append(Item(kind, slug, f"- {slug}: {flowed(statement)}", _TIERS[tiers[number]]))
    return items


def flowed(text: str) -> str:
    """Put prose on one line. Code keeps its lines, indented under the list item."""
    return text.replace("\n", "\n  ") if "```" in text or "~~~" in text else " ".join(text.split())


def _clipped(text: str, limit: float) -> str:
    line, length = " ".join(text.split()), max(100, int(limit))
    return line if len(line) <= length else f"{line[: length - 8].rstrip()}… (cut)"


def _choose(items: list[Item], title_costs: dict[str, int], room: int) -> None:
    """Fill each section's share, then deal out the rest in turns. The longest items come last."""
    total, opened = room, set()

    def take(item: Item, limit: float) -> int:
        nonlocal room
        cost = item.cost + (0 if item.kind in opened else title_costs[item.kind])
        if cost > min(limit, room):
            return 0
        item.included, room = True, room - cost
        opened.add(item.kind)
        return cost

    longest = max(total // 4, 300)
    queues = {
        kind: [i for i in items if i.kind == kind and (i.cost <= longest or kind == "state")][::-1]
        for kind in _SECTIONS
    }
    for kind, queue in queues.items():
        share = total * _SECTIONS[kind][1]
        while queue and (cost := take(queue[-1], share)):
            share -= cost
            queue.pop()
    while any(queues.values()):
        for queue in filter(None, queues.values()):
            take(queue.pop(), room)
    for item in items:
        if not item.included:
            take(item, room)


def age(day: Date) -> str:
    """Say how long ago the session file was updated."""
    if not day.month:
        return "age unknown"
    days = day.days_ago()
    return f"updated {days} day{'s' * (days != 1)} ago" if days else "updated today"


def _footer(project: Project, left_out: dict[str, int]) -> str:
    parts = [f"{count} {kind}{'s' * (count > 1)}" for kind, count in left_out.items() if count]
    more = f"`{project.command} search WORDS`, `show SLUG` or `status`"
    more += f"; the notes are in {SESSION}" if left_out["note"] else ""
    return f"\nLeft out: {', '.join(parts) or 'nothing'}. For more: {more}."
