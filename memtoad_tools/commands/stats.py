"""`stats`.

By their JSON names:

- `offered`: by slug, given by a hook or an MCP query, or in full by the briefing.
- `opened`: by slug, read with `show`.
- `guards_fired`, `commits_denied`: by slug, and in all.
- `sessions`: `id`, `started`, and the `characters` that hooks put before the model.
- `never_used`: active entries with no count. A name in the briefing or a search hit is not
  counted, so they may still have been followed.
- `briefing`: its `characters` and `limit`, and the entries `named` and `active`.
- `since`: the day of the oldest count.

The counts stay in `.git/memtoad/counts.jsonl`, which at 400 KB replaces `counts.old.jsonl`.
They hold only times, slugs, session ids and numbers. Delete both to start afresh.
"""

import statistics
from argparse import Namespace
from collections import Counter

from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.project import current_project
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.briefing.room import CHARACTERS_PER_TOKEN
from memtoad.text.lines import counted
from memtoad_tools.stats import Stats, read_stats

# How much the text lists. The JSON has everything.
_ENTRIES = 15
_SESSIONS = 5
_NEVER_USED = 30


def run(args: Namespace) -> Result:
    project = current_project()
    diary = Diary.read(project)
    stats = read_stats(project, diary)
    never_used = [entry.slug for entry in stats.never_used(diary)]
    briefing = brief(project, Request(project.root))
    cost = {
        "characters": len(briefing.text),
        "limit": project.config.briefing_limit,
        "named": len(briefing.named),
        "active": len([entry for entry in diary.entries if entry.is_active]),
    }
    data = {**_published(stats, never_used), "briefing": cost}
    return Result(data, f"{_described(stats, never_used)}\n\n{_briefing_cost(**cost)}")


def _briefing_cost(characters: int, limit: int, named: int, active: int) -> str:
    if named < active:
        names = f"{named:,} of the {counted(active, 'active entry')}"
        reach = f"It names {names}, within its briefing_limit of {limit:,} characters."
    else:
        reach = "It names every active entry." if active else "There is no entry to name yet."
    return (
        f"The briefing costs each session and subagent {characters:,} characters, about "
        f"{characters // CHARACTERS_PER_TOKEN:,} tokens.\n{reach}"
    )


def _published(stats: Stats, never_used: list[str]) -> dict[str, object]:
    sessions = [
        {"id": session.id, "started": str(session.started), "characters": session.characters}
        for session in stats.sessions.values()
    ]
    return {
        "since": str(stats.since) if stats.since else None,
        "offered": dict(stats.offered.most_common()),
        "opened": dict(stats.opened.most_common()),
        "guards_fired": dict(stats.fired.most_common()),
        "commits_denied": stats.commits_denied,
        "sessions": sessions,
        "never_used": never_used,
    }


def _described(stats: Stats, never_used: list[str]) -> str:
    if stats.since is None:
        return "Nothing has been counted in this clone yet. The hooks count as an agent works."
    parts = [_totals(stats), _most_used(stats), _sessions(stats), _unused(never_used)]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _totals(stats: Stats) -> list[str]:
    return [
        f"In this clone, since {stats.since}:",
        f"Entries offered: {_tally(stats.offered)}",
        f"Entries opened:  {_tally(stats.opened)}",
        f"Guards fired:    {_tally(stats.fired)}",
        f"Commits denied:  {stats.commits_denied}",
    ]


def _tally(by_slug: Counter[str]) -> str:
    if by_slug.total() == len(by_slug):
        return str(len(by_slug))
    return f"{by_slug.total()} ({len(by_slug)} different)"


def _most_used(stats: Stats) -> list[str]:
    uses = stats.uses()
    if not uses:
        return []
    lines = ["offered  opened  fired  entry"]
    for slug, _ in uses.most_common(_ENTRIES):
        numbers = f"{stats.offered[slug]:7} {stats.opened[slug]:7} {stats.fired[slug]:6}"
        lines.append(f"{numbers}  {slug}")
    if len(uses) > _ENTRIES:
        lines.append(f"`--json` has {len(uses) - _ENTRIES} more.")
    return lines


def _sessions(stats: Stats) -> list[str]:
    sessions = list(stats.sessions.values())
    if not sessions:
        return []
    sizes = [session.characters for session in sessions]
    lines = [
        f"Sessions: {len(sessions)}. Characters put before the model in each: "
        f"median {statistics.median(sizes):,.0f}, most {max(sizes):,}. The latest:"
    ]
    for session in reversed(sessions[-_SESSIONS:]):
        lines.append(f"  {session.started}  {session.characters:9,}  {session.id}".rstrip())
    return lines


def _unused(slugs: list[str]) -> list[str]:
    if not slugs:
        return []
    lines = [f"Never used: {len(slugs)}. The briefing may still have named them."]
    lines += [f"  {slug}" for slug in slugs[:_NEVER_USED]]
    if len(slugs) > _NEVER_USED:
        lines.append(f"`--json` has {len(slugs) - _NEVER_USED} more.")
    return lines
