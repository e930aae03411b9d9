"""Guards and the commit gate, before each shell command."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.gate.may_commit import may_commit
from memtoad.guards.presence import may_guard_commands
from memtoad.hosts import apply_patch
from memtoad.hosts.messages import SILENCE, Event, Reply


def handle(event: Event) -> Reply:
    reply = _judge(event)
    if reply.denial:
        return reply
    patched = apply_patch.files_in_command(event.command, event.cwd)
    if not patched:
        return reply
    # Few commands apply a patch, and this loads the index.
    from memtoad.events import before_file

    return reply.joined(before_file.handle(event._replace(files=patched)))


def _judge(event: Event) -> Reply:
    project = project_of(event)
    guarded = project is not None and may_guard_commands(project)
    committing = may_commit(event.command)
    if not guarded and not committing:
        return SILENCE
    # Few commands come this far, and each of the two parts takes an interpreter start to load.
    from memtoad.guards.timed_search import Budget

    budget = Budget()
    reply = SILENCE
    if project and guarded:
        from memtoad.guards.commands import judge_shell_command

        reply = judge_shell_command(event, project, budget)
    if committing and not reply.denial:
        from memtoad.gate.before_commit import judge_command

        reply = reply.joined(judge_command(event, project, budget))
    return reply
