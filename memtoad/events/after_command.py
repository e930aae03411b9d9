"""The recorder, after each shell command, whether it succeeded or not."""

from __future__ import annotations

import os
import time

from memtoad.gate import recorder, rule
from memtoad.gate.screen import may_commit
from memtoad.project import Project, find_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memtoad.events import Event, Reply

_SLACK_SECONDS = 5
_PLACES = 8


def handle(event: Event) -> Reply:
    """Count new commits, and tell the agent if code went in without the diary."""
    projects = [project for project in _projects(event) if recorder.has_news(project)]
    if not projects or event.is_handled_by_project():
        return None
    duration = event.fields.get("duration_ms")
    seconds = duration / 1000 if isinstance(duration, (int, float)) else 60
    started = time.time() - seconds - _SLACK_SECONDS
    committing = may_commit(event.command) and event.name != "PostToolUseFailure"
    found = [recorder.record(project, started, committing) for project in projects]
    for commit, miss in filter(None, found):
        git = miss.project.git
        waived = f"{rule.SKIP_VARIABLE}=" in event.command or rule.is_waived(git, commit)
        if (
            miss.project.config.commit_gate == "off"
            or waived
            or rule.concludes_operation(miss.project)
        ):
            continue
        amend = "`git commit --amend --no-edit`, unless it is already pushed"
        advice = amend if commit == git.commit_id("HEAD") else "commit the diary"
        text = f"Memtoad: commit {commit[:10]} {miss}. Run /committer, then {advice}."
        return event.reply(additionalContext=text)
    return None


def _projects(event: Event) -> list[Project]:
    """Return the projects that the command may have committed in."""
    places = [event.cwd, event.launch_folder or event.cwd]
    if "git" in event.command:
        words = event.command.replace("(", " ").split()
        named = [b.strip("\"';)") for a, b in zip(words, words[1:]) if a in ("-C", "cd")]
        places += [os.path.join(event.cwd, name) for name in named[:_PLACES] if "\0" not in name]
    projects = filter(None, map(find_project, dict.fromkeys(places)))
    return list({p.root: p for p in projects if p.git_dir and p.has_diary()}.values())
