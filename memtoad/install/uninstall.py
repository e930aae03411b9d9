"""Removing Memtoad. The diary stays, and so does each skill that the user edited."""

from __future__ import annotations

import os
from typing import NamedTuple

from memtoad import exclude, files, inventory, symlinks
from memtoad.diary import recovery, versions
from memtoad.errors import MemtoadError
from memtoad.gate import commit_mode
from memtoad.hosts import claude_folders
from memtoad.install import Changes, builds, engine_copy, git_commands, modes, remove_files, skills
from memtoad.install.clone import CloneEdits, plan_clone, write_clone
from memtoad.install.plan import agent_files
from memtoad.install.shared_files import Edits, holds_ours, shared_names
from memtoad.project import ENGINE, PLACES, DiaryFiles, Project
from memtoad.text.lines import BOM, blank_line_after, newline_of

_ENGINE_RULES = f"{ENGINE}/.gitignore"
_RENDERED_FILES = ("config.json", "fragments.txt", ".gitattributes", ".npmignore", ".prettierrc")
_KEEP_IGNORED = "# These notes were never meant to be committed.\n"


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
    """Work out what goes and what stays. Nothing is written yet.

    Once a teammate's uninstall is pulled there is no config, and only the clone's part is left.
    """
    edits = _restore_shared_files(project)
    edited_skills = skills.edited_folders(project)
    still_ignored = _still_ignored(project, edits)
    if project.config.is_traceless:
        still_ignored += edited_skills
    else:
        _keep_out_of_packages(project, edits, still_ignored)
    clone = plan_clone(project, [], installed=False)
    removal = Removal(
        project, edits, clone, _own_files(project, edited_skills), edited_skills, still_ignored
    )
    if not removal.changes():
        raise MemtoadError("not_installed", "Memtoad is not installed here; nothing to remove.")
    return removal


def write_removal(removal: Removal) -> None:
    """Carry out `plan_removal`, in an order that lets a second run finish one that was killed."""
    project = removal.project
    for name in removal.own_files:
        symlinks.require_followable(project, os.path.dirname(project.path(name)))
    recovery.before_uninstall(project)
    _keep_ignored(project, removal.still_ignored)
    engine = [name for name in removal.own_files if name.startswith(ENGINE)]
    remove_files(project, [name for name in removal.own_files if name not in engine])
    # The engine outlasts the rules that hide it.
    if project.config.gitignore_mode == "private" and _ENGINE_RULES in engine:
        files.write_all({project.path(_ENGINE_RULES): "*\n"}, writer="install")
    removal.edits.write()
    write_clone(project, removal.clone)
    _remove_state(project)
    engine_copy.remove_bytecode(project)
    remove_files(project, engine)


def _restore_shared_files(project: Project) -> Edits:
    edits = Edits(project)
    edited = edits.edited_before()
    shared = shared_names(project, edited)
    untouchable = modes.untouchable(project, edits, shared)
    if not project.config.installed:  # what git tracks is the team's business
        untouchable = modes.tracked(project, shared)
    for name in shared:
        if name in untouchable or edits.is_planned(name):
            continue
        if name in edited or holds_ours(project, name):
            edits.restore(name)
    if project.config.delivery == "plugin" and project.config.gitignore_mode != "private":
        agent_files.withdraw_plugin_offer(edits)
    edits.require_writable()
    return edits


def _own_files(project: Project, edited_skills: list[str]) -> list[str]:
    names = []
    for name in skills.installed_files(project):
        # An edited skill is the user's from here on, and their formatter may have it.
        if skills.folder_of(name) not in edited_skills or name.endswith("/.prettierrc"):
            names.append(name)
    if project.config.installed:  # otherwise the answers may be another template's
        names.append(project.config.answers_file)
    names += [f"{ENGINE}/{name}" for name in _RENDERED_FILES]
    # What runs goes last, so that it can be run again.
    running = (engine_copy.ARCHIVE, engine_copy.LAUNCHER)
    names += sorted(engine_copy.code_files(project), key=lambda name: name in running)
    names.append(_ENGINE_RULES)
    return [name for name in names if os.path.lexists(project.path(name))]


def _still_ignored(project: Project, edits: Edits) -> list[str]:
    """Return the ignored files that stay and hold the user's own words."""
    changes = edits.changes()
    diary = [name for folder in project.diary_folders for name in DiaryFiles.within(folder)]
    names = project.git.ignored([name for name in diary if os.path.exists(project.path(name))])
    for name in modes.ignored_writing(project):
        if changes.get(name) != "removed" and edits.was_edited_since(name):
            names.append(name)
    return names


def _keep_out_of_packages(project: Project, edits: Edits, still_ignored: list[str]) -> None:
    """Build tools do not read the exclude file, so the lines that they need stay behind."""
    for name in builds.private_files(project):
        if name not in project.diary and name not in still_ignored:  # a teammate may have a diary
            continue
        for file, rule in builds.guarding_lines(project, name):
            text = edits.read(file)
            lines = text.removeprefix(BOM).splitlines()
            newline = newline_of(text)
            if rule in lines:
                continue
            if _KEEP_IGNORED.strip() not in lines or not text.endswith(newline):
                text += blank_line_after(text, newline) + _KEEP_IGNORED.strip() + newline
            edits.put(file, text + rule + newline)
    edits.require_writable()


def _keep_ignored(project: Project, still_ignored: list[str]) -> None:
    """With our ignore rules gone, a private diary would be one `git add` from public."""
    if not still_ignored or not project.git_dir:
        return
    names = list(still_ignored)
    if project.config.gitignore_mode == "private" and set(names) & set(project.diary):
        names = [f"{project.diary.folder}/", *(name for name in names if name not in project.diary)]
    path = exclude.file_path(project)
    text = os.fsdecode(files.read_bytes(path) or b"")
    _, _, kept_before = text.partition(_KEEP_IGNORED)
    rules = [f"/{exclude.literal(project.prefix + name)}\n" for name in names]
    # A block of ours may follow, and its rules are about to go.
    missing = [rule for rule in rules if rule not in kept_before.partition("# Memtoad")[0]]
    if missing:
        text += blank_line_after(text, "\n") + _KEEP_IGNORED + "".join(missing)
        files.write_all({path: os.fsencode(text)})


def _remove_state(project: Project) -> None:
    """Delete the state and the caches outside the work tree, but no text of the diary's."""
    kept = [versions.folder(project)]
    if os.path.isdir(project.spare_home):
        kept += [project.common_path("home"), project.common_path(PLACES)]
    state = os.path.normpath(project.clone_path(""))
    if os.path.isdir(state):
        for name in os.listdir(state):
            path = os.path.join(state, name)
            is_of_subfolder = name.endswith("%")  # the state of another project
            if not is_of_subfolder and path not in kept:
                files.remove(path)
    files.remove(project.common_path(git_commands.KEPT))
    files.remove_empty_folders(state, project.git_dir or os.path.dirname(state))
    files.remove(project.cache_path(""))
    for name in (*commit_mode.STATE_FILES, inventory.STATE_FILE):
        files.remove(os.path.join(claude_folders.project_folder(project.root), name))
