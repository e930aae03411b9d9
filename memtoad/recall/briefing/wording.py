"""What the briefing says in its own words."""

from __future__ import annotations

import os

from memtoad.diary.model import State
from memtoad.project import Project
from memtoad.text.dates import Date
from memtoad.text.lines import counted

# What to do with the entries. A name is of no use until it is opened.
INSTRUCTION = (
    "The decisions and lessons named here are this project's rules, and the code does not show "
    "them. Before you start any task, go through all their names and open every entry that "
    "might bear on it, even loosely, in one call: `{command} show NAME NAME ...`. "
    "Do not guess a rule from its name."
)
SHORT_INSTRUCTION = (
    "Before a task, open the rules that might bear on it: `{command} show NAME ...`."
)
# It is asked for at once, since the session may end without a commit.
ON_CORRECTION = (
    "When the user corrects you in a way that will hold next time, record it: "
    '`{command} add lesson "RULE" --why "WHAT HAPPENED"`.'
)
UPDATE_INTRODUCTION = (
    "Project memory (Memtoad): what changed since your last briefing. The rest still holds. "
    "`{command} show NAME NAME ...` opens entries."
)
CONFLICTS = "The diary has merge conflict markers; `merge` resolves them."
_UNFILLED = (
    "Memtoad: the project diary is empty. Run the bootstrap skill to write its first entries."
)
_NOTHING_SHARED = (
    "Memtoad: no decisions or lessons have been shared yet. The state and notes stay on each "
    "person's machine, so this clone has none. Run the session-historian skill to start yours, and "
    "run the bootstrap skill to record what the project is for everyone."
)
_NOT_ON_THIS_MACHINE = (
    "The state and notes stay on each person's machine, and this clone has none yet. "
    "Run the session-historian skill to start them."
)


def introduction(project: Project) -> list[str]:
    """Return the first lines."""
    lines = [f"Project memory from {_shown(project, project.diary.folder)}/ (Memtoad)."]
    if _is_fresh_hybrid_clone(project):
        lines.append(_NOT_ON_THIS_MACHINE)
    return lines


def in_parts(command: str, count: int) -> str:
    """Say that the names come through other hooks, any of which could fail."""
    return (
        f"The names are in {counted(count, 'separate part')}. "
        f"If one is missing, `{command} list --names` prints them all."
    )


def more_changes(command: str, count: int) -> str:
    """End an update that has no room for every change."""
    return f"\nLeft out: {counted(count, 'more change')}. Run `{command} list --names` now."


def unread(places: list[str]) -> str:
    """Say that the diary holds text that no briefing or search shows."""
    more = f" and in {counted(len(places) - 1, 'more place')}" if places[1:] else ""
    return (
        f"Text at {places[0]}{more} is in no entry or note, so it is not shown here. "
        "Read it in the file, and tell the user that `check` says how to mend it."
    )


def nothing_recorded(project: Project) -> str:
    """Say what to do about a diary that holds nothing."""
    if _is_fresh_hybrid_clone(project):
        return _NOTHING_SHARED
    return _UNFILLED


def more_notes(project: Project) -> str:
    """Say where the notes that were left out are."""
    return f"More are in {_shown(project, project.diary.session)}."


def footer(project: Project, left_out: dict[str, int]) -> str:
    """Say what the briefing lacks, and where to find it."""
    parts = [counted(count, kind) for kind, count in left_out.items() if count]
    text = f"\nLeft out: {', '.join(parts) or 'nothing'}."
    if left_out["decision"] or left_out["lesson"]:
        if project.config.recall == "full":
            text += " A file's own are named when you open it."
        text += " To see them all, run `list --names` or `search WORDS`."
    if left_out["note"] or left_out["open item"]:
        text += f" See {_shown(project, project.diary.session)}."
    return text


def newer_state_title(state: State) -> str:
    """Introduce the newest state to a reader who is on another branch."""
    return f"Newest state, saved on another branch: `{state.branch}` ({age(state.day)})"


def age(day: Date) -> str:
    """Say how long ago something was updated."""
    if not day.month:
        return "age unknown"
    days = day.days_ago()
    if days == 0:
        return "updated today"
    return f"updated {counted(days, 'day')} ago"


def _shown(project: Project, name: str) -> str:
    """An agent cannot open a traceless diary, or its folder, by the name that it has elsewhere."""
    if not project.config.is_traceless:
        return name
    path = project.diary_path(project.diary.session)
    return os.path.dirname(path) if name == project.diary.folder else path


def _is_fresh_hybrid_clone(project: Project) -> bool:
    return project.config.gitignore_mode == "hybrid" and not os.path.exists(
        project.diary_path(project.diary.session)
    )
