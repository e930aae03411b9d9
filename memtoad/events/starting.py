"""When a context starts: the diary is kept safe, the clone is set up, and the agent is briefed."""

from __future__ import annotations

import zlib

from memtoad import build, files
from memtoad.diary import recovery, versions
from memtoad.errors import MemtoadError
from memtoad.events import ENTRY_STAMPS, project_of
from memtoad.hosts.messages import SILENCE, Event, Reply
from memtoad.project import Project
from memtoad.recall.advertised import provide_short_command
from memtoad.recall.briefing import delivery
from memtoad.recall.briefing.compose import Request

_LOCK_SECONDS = 3  # the user is waiting, and whoever holds the lock takes versions too


def session_start(event: Event) -> Reply:
    return _safeguard(event).joined(_briefing(event))


def subagent_start(event: Event) -> Reply:
    return _briefing(event)


def _safeguard(event: Event) -> Reply:
    project = recovery.find_even_if_wiped(event.cwd)
    project = project or recovery.find_even_if_wiped(event.launch_folder)
    if project is None:
        return SILENCE
    notices = []
    try:
        notices += recovery.bring_back(project, _LOCK_SECONDS)
        versions.catch_up(project, _LOCK_SECONDS)
    except (MemtoadError, OSError) as error:  # the briefing is still worth giving
        notices.append(f"The diary's copies are not up to date. {error}")
    try:
        notices.append(_set_up(project.installation))
    except (MemtoadError, OSError) as error:
        notices.append(f"This clone could not be set up. {error}")
    return Reply(notice="\n".join(f"Memtoad: {notice}" for notice in notices if notice))


def _set_up(project: Project) -> str:
    """Set the clone up, once for each engine and set of answers."""
    config = project.config
    is_own_engine = bool(build.archive_hash) or config.delivery == "plugin"
    if not config.installed or not project.git_dir or not is_own_engine:
        return ""
    record = project.clone_path("set-up.json")
    wanted = {"build": build.key(), "answers": zlib.crc32(repr(config).encode())}
    if files.read_state(record) == wanted or not project.can_keep_state:
        return ""
    # Few sessions come this far, and the installer takes several interpreter starts to load.
    from memtoad.install.plan import set_up_clone

    notice = set_up_clone(project)
    files.write_state(record, wanted)
    return notice


def _briefing(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    is_session = event.moment == "session_start"
    if is_session and not event.resumed:
        event.facts.clear()
    if project.config.recall == "off":
        return SILENCE
    if is_session:
        provide_short_command(project)
    event.facts.keep(ENTRY_STAMPS, project.entry_stamps())
    # The notes tell of other work than a subagent's task.
    request = Request(event.cwd, with_notes=is_session, in_parts=event.part is not None)
    return Reply(context=delivery.brief_context(project, request, event.facts))
