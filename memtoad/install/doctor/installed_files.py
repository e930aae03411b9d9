"""Whether the files of an installation are whole and up to date."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from memtoad import files, fragments
from memtoad.errors import MemtoadError
from memtoad.findings import Finding, Level
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install.block import markers, reading
from memtoad.install.clone import exclude_name
from memtoad.install.own_files import engine_copy, skills
from memtoad.install.peek import peek
from memtoad.install.plan import plan_install
from memtoad.install.shared_files.our_part import holds_ours
from memtoad.project import Project

_FIX = "Run `doctor --fix`."
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)


def missing_code(project: Project) -> Iterator[Finding]:
    """Find a gap in the engine's files, or an archive that is not the one the launcher names."""
    if project.config.delivery == "plugin":
        return
    advice = "Restore it from git, or run `copier recopy --trust`."
    for name in engine_copy.code_files(project):
        if not os.path.exists(project.path(name)):
            yield Finding("error", "missing_file", f"{name} is missing. {advice}")
            return  # one remedy brings them all back
    if not engine_copy.matches_hash(project):
        message = f"{engine_copy.ARCHIVE} does not match the hash in {engine_copy.LAUNCHER}."
        yield Finding("error", "engine_changed", f"{message} {advice}")


def outdated_parts(project: Project) -> Iterator[Finding]:
    """Find whatever `doctor --fix` or an update would change."""
    try:
        plan = plan_install(project)
        rendered = reading.find_block(fragments.read(project, fragments.ROOT_BLOCK), fragments.FILE)
    except MemtoadError as error:
        yield Finding("error", error.code, error.message)
        return
    if rendered and rendered.version < markers.VERSION:
        message = f"The block is old (version {rendered.version}). Run `copier update --trust`."
        yield Finding("error", "old_block", message)
    if files.is_masked(project.path(LOCAL_SETTINGS)):
        yield Finding("note", "sandbox", f"A sandbox hides {LOCAL_SETTINGS}, so it is unchecked.")
    for name in plan.edits.changes():
        is_repeat = name == LOCAL_SETTINGS and project.config.gitignore_mode != "private"
        if is_repeat and not holds_ours(project, name):
            message = f"Launched in a subfolder, Claude Code has no hooks until {name} has them."
            yield Finding("note", "subfolder", f"{message} {_FIX}")
            continue
        if name in project.diary:
            state = "is missing"
        elif name.endswith(".md"):
            state = "has the Project Memory block missing, old or twice"
        else:
            state = "has Memtoad's part missing, old or twice"
        yield Finding("error", "out_of_date", f"{name} {state}. {_FIX}")
    for name, verb in plan.clone.changes(project).items():
        state = "Left over" if verb == "removed" else "Missing or out of date"
        level: Level = "error"
        if name == exclude_name(project) and not project.config.is_traceless:
            level = "note"  # on this branch, .gitignore has the same rules
        yield Finding(level, "clone", f"{state}: {name}. {_FIX}")
    for advice in plan.clone.hook.advice:
        # Whoever chose to leave no trace may have no way to follow the advice.
        yield Finding("note" if project.config.is_traceless else "error", "git_hook", advice)


def update_conflicts(project: Project) -> Iterator[Finding]:
    """Find the skills in which an update met an edit."""
    for name in skills.installed_files(project):
        if _CONFLICT_MARKER.search(peek(project, name)):
            message = f"{name} has conflict markers. Choose between the marked lines."
            yield Finding("error", "update_conflict", message)
        if os.path.exists(project.path(f"{name}.rej")):
            message = f"{name}.rej holds edits that an update left out. Apply them and delete it."
            yield Finding("error", "update_conflict", message)
