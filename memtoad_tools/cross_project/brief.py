"""The briefing, followed by entries from the other registered diaries, within the same budget."""

from functools import partial
from itertools import zip_longest

from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.recall.brief import HOST_CAP, Briefing, Item, brief, size
from memtoad.recall.index import Index, with_index
from memtoad.recall.ranking import Ranking
from memtoad.text.lines import one_line
from memtoad_tools.cross_project import registry

KIND = "other project's entry"
_TITLE = "\n## From other projects (their rules, not this one's)"
_SHARE = 0.3  # of the budget: the most that the current project gives up
_RELATED = 3
_CANDIDATES = 80
_STATEMENT_LENGTH = 280


def brief_all(
    current: Project | None, cwd: str, budget: int, *, explain: bool = False
) -> tuple[Briefing, list[str]]:
    """Return the briefing and warnings. The others also get the room that this project leaves."""
    items, total, warnings = _offers(current)
    room = min(4 * budget, HOST_CAP)
    frame = size(_TITLE) + size(_footer(total)) + 2
    held = _fill(items, (int(room * _SHARE) if current else room) - frame)
    if current:
        own_budget = (room - held - frame) // 4 if held else budget
        briefing = brief(current, cwd, own_budget, explain=explain)
    else:
        briefing = Briefing("", [], {})
    spare = room - size(briefing.text)
    _fill(items, spare - frame - held)
    lines = [item.line for item in items if item.included]
    left_out = total - len(lines)
    if lines:
        briefing.text = "\n".join([briefing.text, _TITLE, *lines, _footer(left_out)]).lstrip()
    elif total and size(_footer(total)) < spare:
        briefing.text = f"{briefing.text}\n{_footer(total)}".lstrip()
    briefing.items += items
    briefing.left_out[KIND] = left_out
    return briefing, warnings


def _offers(current: Project | None) -> tuple[list[Item], int, list[str]]:
    """Return the candidates, with the projects taking turns, and the number of active entries."""
    others, warnings = registry.other_projects(current)
    work = with_index(current, _work_in_hand) if current else ""
    queues, total = [], 0
    for name, project in others:
        try:
            items, count = with_index(project, partial(_candidates, name, work))
        except MemtoadError as error:
            warnings.append(registry.unreadable(name, error))
        else:
            queues.append(items)
            total += count
    return [item for turn in zip_longest(*queues) for item in turn if item], total, warnings


def _work_in_hand(index: Index) -> str:
    session = index.fact("session")
    return " ".join([session["state"][:2000], *session["items"][:5]])


def _candidates(name: str, work: str, index: Index) -> tuple[list[Item], int]:
    """Lessons come before decisions, because they more often hold in another project."""
    query = "SELECT id FROM entries WHERE status = 'active' ORDER BY kind DESC, day DESC, line"
    active = [number for (number,) in index.rows(query)]
    related = Ranking(index, work, _RELATED, set(active)).matches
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
