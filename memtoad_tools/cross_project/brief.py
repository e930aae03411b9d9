"""The briefing, followed by entries from the other registered diaries, within the same budget."""

from functools import partial

from memtoad.diary.model import KINDS
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall import in_turns
from memtoad.recall.briefing.compose import Briefing, Request, brief
from memtoad.recall.briefing.room import (
    CHARACTERS_PER_TOKEN,
    DEFAULT_BUDGET,
    HOST_CAP,
    Item,
    room_for,
    size,
)
from memtoad.recall.index import Index, with_index
from memtoad.recall.ranking import rank
from memtoad.text.lines import one_line
from memtoad_tools.cross_project import registry

KIND = "other project's entry"
_TITLE = "\n## From other projects (their rules, not this one's)"
_SHARE = 0.3  # of the budget: the most that the current project gives up
_RELATED = 3  # past the first few, shared words are chance
_CANDIDATES = 80  # more entries than the largest briefing holds
_STATEMENT_LENGTH = 280  # about two sentences
# Ranking reads only the first words of a query, so more of the work in hand would add nothing.
_STATE_LENGTH = 2000
_OPEN_ITEMS = 5


def brief_all(
    current: Project | None, cwd: str, budget: int | None, *, explain: bool = False
) -> tuple[Briefing, list[str]]:
    """Return the briefing and warnings. The others also get the room that this project leaves."""
    items, total, warnings = _offers(current)
    room = room_for(budget or DEFAULT_BUDGET)
    frame = size(_TITLE) + size(_footer(total)) + len("\n\n")
    if current:
        held = _fill(items, int(room * _SHARE) - frame)
        taken = held + frame if held else 0
        own = _own_briefing(current, Request(cwd, budget, explain), room, taken)
        if budget is None and any(own.left_out.get(kind) for kind in KINDS):
            room = HOST_CAP
            own = _own_briefing(current, Request(cwd, budget, explain), room, taken)
    else:
        held = 0
        own = Briefing("", {}, [])
    spare = room - size(own.text)
    _fill(items, spare - frame - held)

    chosen = [item.line for item in items if item.included]
    left_out = total - len(chosen)
    lines = [own.text]
    if chosen:
        lines += [_TITLE, *chosen, _footer(left_out)]
    elif total and size(_footer(total)) < spare:
        lines.append(_footer(total))
    verdicts = [*own.verdicts, *(item.verdict() for item in items)] if explain else []
    return Briefing("\n".join(lines).lstrip(), {**own.left_out, KIND: left_out}, verdicts), warnings


def _own_briefing(project: Project, request: Request, room: int, taken: int) -> Briefing:
    """Brief the current project in the room that the others have not taken."""
    if taken:
        request = request._replace(budget=(room - taken) // CHARACTERS_PER_TOKEN)
    return brief(project, request)


def _offers(current: Project | None) -> tuple[list[Item], int, list[str]]:
    """Return the candidates, with the projects taking turns, and the number of active entries."""
    others, warnings = registry.other_projects(current)
    work = with_index(current, _work_in_hand) if current else ""
    queues = []
    total = 0
    for name, project in others:
        try:
            items, count = with_index(project, partial(_candidates, name, work))
        except MemtoadError as error:
            warnings.append(registry.unreadable(name, error))
        else:
            queues.append(items)
            total += count
    return in_turns(queues), total, warnings


def _work_in_hand(index: Index) -> str:
    session = index.session()
    return " ".join([session.state[:_STATE_LENGTH], *session.open_items[:_OPEN_ITEMS]])


def _candidates(name: str, work: str, index: Index) -> tuple[list[Item], int]:
    """Lessons come before decisions, because they more often hold in another project."""
    active = index.active()
    related = rank(index, work, _RELATED, set(active)).matches
    reasons = {match.number: "shares words with the work in hand" for match in related}
    for number in active[:_CANDIDATES]:
        reasons.setdefault(number, "lessons first, by date")
    items = []
    for number, reason in reasons.items():
        entry = index.entry(number)
        statement = one_line(entry.statement, _STATEMENT_LENGTH)
        line = f"- {entry.slug} (from {name}): {statement}"
        items.append(Item(entry.kind, f"{entry.slug} (from {name})", line, reason))
    return items, len(active)


def _fill(items: list[Item], room: int) -> int:
    """Include more items while they fit, and return what they cost."""
    spent = 0
    for item in items:
        if not item.included and spent + item.cost <= room:
            item.included = True
            spent += item.cost
    return spent


def _footer(left_out: int) -> str:
    return f"Left out: {left_out} from other projects. See `memtoad search --all-projects WORDS`."
