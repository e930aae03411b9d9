"""Guards and entries for a file that the agent is about to read or change."""

from __future__ import annotations

from memtoad.events import project_of
from memtoad.events._offering import offered
from memtoad.guards.edits import judge_edit
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import DIARY_FILES
from memtoad.recall import unprompted
from memtoad.recall.index import with_index
from memtoad.recall.shown import Shown


def handle(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    [file] = event.files
    path = project.relative(file.path)
    editing, recalling = file.action != "read", project.config.recall == "full"
    if not path or path in DIARY_FILES or not (editing or recalling):
        return SILENCE
    guarding, entries = with_index(
        project,
        lambda index: (
            unprompted.guarding(index, path) if editing else [],
            unprompted.for_file(index, path) if recalling else [],
        ),
    )
    verdict = (
        judge_edit(Shown(event.session, event.agent), file, path, guarding) if guarding else SILENCE
    )
    if verdict.denial:
        return verdict
    return offered(event, project, entries, path)._replace(notice=verdict.notice)
