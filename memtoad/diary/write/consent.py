"""An agent may make a guard block less only where the user has agreed to it."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from memtoad.diary.guard_losses import GuardLoss, guard_losses, listed
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.hosts.table import WEAKEN_VARIABLE
from memtoad.project import Project

# What each host sets in its shell: the id of the session, or else a mere mark.
_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID")
_MARK_VARIABLES = ("GEMINI_CLI", "OPENCODE", "CURSOR_AGENT")


def current_session() -> str:
    """Name the agent's session that runs this command. A person at a terminal has none."""
    return " ".join(filter(None, map(os.environ.get, _SESSION_VARIABLES)))


class Consent(NamedTuple):
    """Which guards a write may weaken."""

    slugs: Collection[str] = ()
    is_person: bool = False  # or a program outside any agent, and either may weaken them all

    @classmethod
    def of_this_process(cls) -> Consent:
        """Tell from the environment who runs the command, and what they were allowed."""
        is_agent = current_session() or any(map(os.environ.get, _MARK_VARIABLES))
        return cls(os.environ.get(WEAKEN_VARIABLE, "").split(","), is_person=not is_agent)

    def require(self, losses: list[GuardLoss]) -> None:
        """Refuse, unless every loss is agreed to."""
        agreed = {slug.strip().casefold() for slug in self.slugs}
        if self.is_person or all(loss.before.key in agreed for loss in losses):
            return
        slugs = ",".join(dict.fromkeys(loss.before.slug for loss in losses))
        raise MemtoadError(
            "weakens_guard",
            f"Nothing was written, because only the user may weaken a guard: {listed(losses)}. "
            "Leave that change out and follow the rule. If the user wants the change, make it "
            f"from the shell, with `{WEAKEN_VARIABLE}={slugs}` right before the words that run "
            "Memtoad (after any `|`). That command needs their approval.",
        )


def losses_from(
    project: Project, texts: Mapping[str, str], edited: Mapping[str, str]
) -> list[GuardLoss]:
    """Return what the guards lose when some of the diary's files get new text."""
    names = project.diary
    if not any(name in edited for name in names.of_entries):
        return []
    # Many diaries have no guard, and need not be parsed twice more.
    if not any("forbid" in texts.get(name, "").lower() for name in names.of_entries):
        return []
    return guard_losses(Diary(texts, names), Diary({**texts, **edited}, names), {})
