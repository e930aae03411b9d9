"""Removing Memtoad. The diary stays, and so does each skill that the user edited."""

from __future__ import annotations

import os
from typing import NamedTuple

from memtoad import exclude, files, inventory, symlinks
from memtoad.diary.backups import recovery, versions
from memtoad.errors import MemtoadError
from memtoad.gate import recorder
from memtoad.hosts import claude_folders
from memtoad.install.changes import Changes
from memtoad.install.clone import CloneEdits, plan_clone, write_clone
from memtoad.install.modes import no_trace, tracking
from memtoad.install.own_files import engine_copy, skills
from memtoad.install.plan import invitation
from memtoad.install.shared_files.edits import Edits, start_edits
from memtoad.install.shared_files.names import shared_names
from memtoad.install.shared_files.our_part import holds_ours
from memtoad.project import CONFIG, DIARY_FILES, ENGINE, RENDERED, Project
from memtoad.text.lines import blank_line_after

_BESIDE_THE_ENGINE = (
    CONFIG,
    RENDERED,
    f"{ENGINE}/.gitignore",
    f"{ENGINE}/.gitattributes",
    f"{ENGINE}/.prettierrc",
    f"{ENGINE}/ruff.toml",
)


class Removal(NamedTuple):
    """Everything that uninstalling would do."""

    project: Project
    edits: Edits
    clone: CloneEdits
    own_files: list[str]
    edited_skills: list[str]
    still_ignored: list[str]

    def changes(self) -> Changes:
        """Say what happens to each file. The engine and each skill count as one."""
        changes = self.edits.changes() | self.clone.changes(self.project)
        for name in self.own_files:
            if name.startswith(ENGINE):
                changes[ENGINE] = "removed"
            elif (
                name.startswith(skills.FOLDER) and skills.folder_of(name) not in self.edited_skills
            ):
                changes[skills.folder_of(name)] = "removed"
            else:
                changes[name] = "removed"
        return changes


def plan_removal(project: Project) -> Removal:
    """Work out what goes and what stays. Nothing is written yet."""
    if not project.config.installed:
        raise MemtoadError("not_installed", "Memtoad is not installed here; nothing to remove.")
    edits = _restore_shared_files(project)
    edited_skills = skills.edited_folders(project)
    still_ignored = _still_ignored(project, edits)
    if project.config.is_traceless:
        still_ignored += edited_skills
    return Removal(
        project,
        edits,
        plan_clone(project, [], installed=False),
        _own_files(project, edited_skills),
        edited_skills,
        still_ignored,
    )


def write_removal(removal: Removal) -> None:
    """Carry out `plan_removal`."""
    project = removal.project
    for name in removal.own_files:
        symlinks.require_followable(project, os.path.dirname(project.path(name)))
    recovery.before_uninstall(project)
    write_clone(project, removal.clone)
    removal.edits.write()
    _keep_ignored(project, removal.still_ignored)
    for name in removal.own_files:
        files.remove(project.path(name))
    engine_copy.remove_bytecode(project)
    for name in [*removal.own_files, *removal.edits.changes()]:
        if ".claude/" in name:
            files.remove_empty_folders(os.path.dirname(project.path(name)), project.root)
    _remove_state(project)


def _restore_shared_files(project: Project) -> Edits:
    edits = start_edits(project)
    edited = edits.edited_before()
    shared = shared_names(project, edited)
    untouchable = no_trace.untouchable(project, edits, shared)
    for name in shared:
        if name in untouchable or edits.is_planned(name):
            continue
        if name in edited or holds_ours(project, name):
            edits.restore(name)
    if project.config.delivery == "plugin" and project.config.gitignore_mode != "private":
        invitation.withdraw(edits)
    edits.require_writable()
    return edits


def _own_files(project: Project, edited_skills: list[str]) -> list[str]:
    names = []
    for name in skills.installed_files(project):
        # An edited skill is the user's from here on, and their formatter may have it.
        if skills.folder_of(name) not in edited_skills or name.endswith("/.prettierrc"):
            names.append(name)
    names += [*engine_copy.code_files(project), *_BESIDE_THE_ENGINE, project.config.answers_file]
    return [name for name in names if os.path.lexists(project.path(name))]


def _still_ignored(project: Project, edits: Edits) -> list[str]:
    """Return the ignored files that stay and hold the user's own words."""
    changes = edits.changes()
    names = []
    for name in tracking.ignored_writing(project):
        stays = changes.get(name) != "removed"
        if name in DIARY_FILES or (stays and edits.was_edited_since(name)):
            names.append(name)
    return names


def _keep_ignored(project: Project, still_ignored: list[str]) -> None:
    """With our ignore rules gone, a private diary would be one `git add` from public."""
    names = tracking.exposed(project, still_ignored)
    if not names:
        return
    others = [name for name in names if name not in DIARY_FILES]
    if project.config.gitignore_mode == "private" and others != names:
        names = ["diary/", *others]
    path = exclude.file_path(project)
    text = os.fsdecode(files.read_bytes(path) or b"")
    text += blank_line_after(text, "\n") + "# These notes were never meant to be committed.\n"
    for name in names:
        text += f"/{exclude.literal(project.prefix + name)}\n"
    files.write_all({path: os.fsencode(text)})


def _remove_state(project: Project) -> None:
    """Delete the state and the caches that live outside the work tree."""
    state = os.path.normpath(project.clone_path(""))
    if os.path.isdir(state):
        for name in os.listdir(state):
            path = os.path.join(state, name)
            is_of_subfolder = name.endswith("%")  # the state of another project
            if not is_of_subfolder and path != versions.folder(project):
                files.remove(path)
    files.remove_empty_folders(state, project.git_dir or os.path.dirname(state))
    files.remove(project.cache_path(""))
    for name in (*recorder.STATE_FILES, inventory.STATE_FILE):
        files.remove(os.path.join(claude_folders.project_folder(project.root), name))
