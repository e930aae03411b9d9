"""One function for each moment at which a hook runs, from an `Event` to a `Reply`.

They hold no policy: they find the project, call the packages below, and word the answer.
"""

from __future__ import annotations

import contextlib
from typing import Any

from memtoad import files
from memtoad.diary import access, arrivals
from memtoad.errors import MemtoadError
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project, find_project

ENTRY_STAMPS = "entry-stamps"  # among a context's facts
_WATCHED_STAMPS = "watched-stamps"  # among a work tree's derived files


def located(event: Event) -> Project | None:
    """Return the project that the session works in."""
    return find_project(event.cwd) or find_project(event.launch_folder)


def project_of(event: Event) -> Project | None:
    """Return that project, ready to be read, if it has a diary."""
    project = located(event)
    if project:
        access.prepare(project)
    return project if project and project.has_diary() else None


def entry_news(event: Event, project: Project, *, silently: bool = False) -> Reply:
    """Tell a context that was briefed of the entries that have come, changed or ended since."""
    stamps = project.entry_stamps()
    if event.facts.kept(ENTRY_STAMPS) in (None, stamps):
        return SILENCE
    # Few events come this far, and the index takes an interpreter start to load.
    from memtoad.recall.briefing.delivery import changed_entries

    event.facts.keep(ENTRY_STAMPS, stamps)
    return Reply(context=changed_entries(project, event.facts, silently=silently))


def watch_guards(event: Event) -> Reply:
    """Tell the user, once, of a guard that lost something while the agent was at work."""
    # Whatever changed before a session or a prompt is the user's own doing.
    is_users_turn = event.moment in ("session_start", "prompt")
    if not is_users_turn and event.moment not in ("after_command", "stop"):
        return SILENCE
    # A failure must not cost the moment its own reply, and each command reports it.
    with contextlib.suppress(MemtoadError, OSError):
        project = project_of(event)
        if project is None:
            return SILENCE
        stamps = project.entry_stamps()
        if files.read_text(project.derived_path(_WATCHED_STAMPS)) != stamps:
            earlier = _renew_watched(project, stamps)
            if earlier.get("texts") and not is_users_turn:
                from memtoad.events.weakening import tell_of_losses  # it loads the parsers

                return tell_of_losses(event, project, earlier["texts"], earlier["head"])
    return SILENCE


def _renew_watched(project: Project, stamps: str) -> dict[str, Any]:
    """Keep the files that hold a guard, and where HEAD is. Returns what was kept before."""
    from memtoad.gate.bracket import read_head  # only the hooks around a command have it loaded

    path = project.derived_path("watched-guards.json")
    earlier = files.read_state(path)
    texts = entry_texts(project)
    guarded = {name: text for name, text in texts.items() if "forbid" in text.lower()}
    project.make_derived_folder()
    files.write_state(path, {"texts": guarded, "head": project.git_dir and read_head(project)})
    files.write_all({project.derived_path(_WATCHED_STAMPS): stamps}, durable=False)
    return earlier


def entry_texts(project: Project) -> dict[str, str]:
    """Return the decisions and the lessons as an edit tool sees them."""
    return {name: files.read_loosely(project.diary_path(name)) for name in project.diary.of_entries}


def take_in_arrivals(event: Event) -> Reply:
    """Bring the diary up to date with the work tree, before any moment's own code reads it."""
    project = located(event)
    if project is None:
        return Reply()
    notices = []
    # A failure must not turn the hooks off, and each command reports it.
    with contextlib.suppress(MemtoadError, OSError):
        if holder := access.due_to_move(project):
            from memtoad.diary import moving  # it loads the diary's parsers

            access.prepare(holder)
            notices += moving.fetch_left_behind(holder)
    # `git worktree remove` would take another work tree's stray copy with it.
    notices += arrivals.take_in(project, all_trees="worktree" in event.command)
    text = "\n".join(f"Memtoad: {notice}" for notice in notices)
    is_heard = event.moment not in ("stop", "before_compaction")
    return Reply(context=text if is_heard else "", notice=text)
