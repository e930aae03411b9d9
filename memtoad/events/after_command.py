"""The recorder, after each shell command, whether it succeeded or not."""

from __future__ import annotations

import os
import time

from memtoad.gate import recorder, rule
from memtoad.gate.screen import may_commit
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project, find_project

_SLACK_SECONDS = 5
_PLACES = 8


def handle(event: Event) -> Reply:
    """Count new commits, and tell the agent if code went in without the diary."""
    projects = [project for project in _projects(event) if recorder.has_news(project)]
    if not projects:
        return SILENCE
    seconds = 60 if event.seconds is None else event.seconds
    started = time.time() - seconds - _SLACK_SECONDS
    committing = may_commit(event.command) and not event.failed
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
        return Reply(context=text)
    return SILENCE


def _projects(event: Event) -> list[Project]:
    """Return the projects that the command may have committed in."""
    places = [event.cwd, event.launch_folder]
    if "git" in event.command:
        words = event.command.replace("(", " ").split()
        named = [b.strip("\"';)") for a, b in zip(words, words[1:]) if a in ("-C", "cd")]
        places += [os.path.join(event.cwd, name) for name in named[:_PLACES] if "\0" not in name]
    projects = filter(None, map(find_project, dict.fromkeys(places)))
    return list({p.root: p for p in projects if p.git_dir and p.has_diary()}.values())
