"""The commit gate, before each shell command."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.gate.screen import may_commit
from memtoad.hosts.messages import SILENCE, Event, Reply


def handle(event: Event) -> Reply:
    """Deny, or warn of, a command that would commit code without a diary update."""
    if not may_commit(event.command):
        return SILENCE
    import contextlib

    from memtoad.errors import MemtoadError
    from memtoad.gate import recorder
    from memtoad.gate.predict import walk

    project = project_of(event)
    if project and project.git_dir:
        with contextlib.suppress(MemtoadError):  # the verdict does not depend on the count
            recorder.start(project)
    for miss in walk.misses(event.command, event.cwd, event.launch_folder):
        config = miss.project.config
        skill = "/committer"
        if "committer" in config.kept_skills:  # that name belongs to the project's own skill
            skill = f'`{miss.project.command} note "why the work was done"` and stage the diary'
        if config.commit_gate == "deny":
            return Reply(
                denial=f"Memtoad: this commit {miss}. Nothing in the command ran, "
                f"not even `git add`. Run {skill}, then run the whole command again."
            )
        if config.commit_gate == "warn":
            warning = f"Memtoad: this commit {miss}. Run {skill} to record why."
            return Reply(context=warning, notice=warning)
    return SILENCE
