"""What the agent is told before a command that may commit."""

from __future__ import annotations

import contextlib

from memtoad.errors import MemtoadError
from memtoad.gate import recorder, remedy
from memtoad.gate.predict import predict_commits
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project


def judge_command(event: Event, project: Project | None) -> Reply:
    """Deny, or warn of, a command that would commit code without a diary update.

    `project` is the session's own. The command may well commit in another.
    """
    if project and project.git_dir:
        with contextlib.suppress(MemtoadError):  # the verdict does not depend on the count
            recorder.start(project)
    for commit in predict_commits(event.command, event.cwd, event.launch_folder):
        miss = commit.miss
        if miss is None:
            continue
        problem = f"Memtoad: this commit {miss.describe()}."
        if miss.project.config.commit_gate == "deny":
            return Reply(
                denial=f"{problem} Nothing in the command ran, not even `git add`. "
                + remedy.before_retry(miss.project, event.cwd)
            )
        if miss.project.config.commit_gate == "warn":
            warning = f"{problem} Run {remedy.ways_to_update(miss.project, event.cwd)}."
            return Reply(context=warning, notice=warning)
    return SILENCE
