"""Removing Memtoad. The diary stays, and so does each skill that the user edited."""

from __future__ import annotations

import hashlib
import os
import re

from memtoad import files, inventory
from memtoad.errors import MemtoadError
from memtoad.gate import recorder
from memtoad.hosts import claude_folders
from memtoad.install import copies, tracking
from memtoad.install.clone import Clone
from memtoad.install.edits import Edits
from memtoad.install.plan import holds_ours, shared_files
from memtoad.project import CONFIG, DIARY_FILES, ENGINE, RENDERED, Project
from memtoad.text.lines import blank_line_after


class Removal:
    """Everything that uninstalling would do. Planning it writes nothing."""

    def __init__(self, project: Project) -> None:
        config = project.config
        if not config.installed:
            raise MemtoadError("not_installed", "Memtoad is not installed here; nothing to remove.")
        self._project = project
        self._edits, self._clone = Edits(project), Clone(project, installed=False)
        known = self._edits.known_names()
        for name in [*shared_files(project, self._edits), *known]:
            if not self._edits.is_planned(name) and (name in known or holds_ours(name, project)):
                self._edits.restore(name)
        self._edits.check()
        self.kept = sorted({_skill(path) for path in config.shipped if self._is_edited(path)})
        shipped = [f".claude/{path}" for path in config.shipped if _skill(path) not in self.kept]
        shipped += [*copies.copied_files(project), copies.MANIFEST]
        own = (CONFIG, RENDERED, f"{ENGINE}/.gitignore", f"{ENGINE}/ruff.toml", config.answers_file)
        self._own = [name for name in (*shipped, *own) if os.path.lexists(project.path(name))]
        gone = [name for name, verb in self._edits.changed().items() if verb == "removed"]
        self.still_ignored = [
            name
            for name in tracking.ignored_notes(project)
            if name in DIARY_FILES or (self._edits.was_edited_since(name) and name not in gone)
        ]

    def _is_edited(self, path: str) -> bool:
        if not path.startswith("skills/"):
            return False
        project = self._project
        data = files.read_bytes(project.path(f".claude/{path}"))
        if data is None:
            return False
        digest = hashlib.sha1(data.replace(b"\r\n", b"\n")).hexdigest()
        folder = path.rpartition("/")[0]
        beside = {f"{folder}/{name}" for name in os.listdir(project.path(f".claude/{folder}"))}
        return digest != project.config.checksums.get(path) or not beside <= set(
            project.config.shipped
        )

    def changed(self) -> dict[str, str]:
        """Map each file or folder to what happens to it."""
        own = (
            ENGINE if name.startswith(ENGINE) else _skill(name[8:]) or name for name in self._own
        )
        return {**self._edits.changed(), **self._clone.changed(), **dict.fromkeys(own, "removed")}

    def write(self) -> None:
        """Remove Memtoad."""
        project = self._project
        self._clone.write()
        self._edits.write()
        self._keep_ignored()
        for name in self._own:
            files.remove(project.path(name))
        for folder, _, _ in os.walk(project.path(ENGINE)):
            files.remove(os.path.join(folder, "__pycache__"))
        for name in [*self._own, *self._edits.changed()]:
            if name.startswith(".claude/"):
                files.remove_empty_folders(os.path.dirname(project.path(name)), project.root)
        self._forget()

    def _forget(self) -> None:
        """Delete the state and the caches that live outside the work tree."""
        project = self._project
        clone = os.path.normpath(project.clone_path(""))
        for name in os.listdir(clone) if os.path.isdir(clone) else ():
            if not name.endswith("%"):  # the state of a project in a subfolder
                files.remove(os.path.join(clone, name))
        files.remove_empty_folders(clone, project.git_dir or os.path.dirname(clone))
        files.remove(project.cache_path(""))
        for name in (*recorder.STATE_FILES, inventory.STATE_FILE):
            files.remove(os.path.join(claude_folders.project_folder(project.root), name))

    def _keep_ignored(self) -> None:
        """With our ignore rules gone, a private diary would be one `git add` from public."""
        project = self._project
        names = tracking.exposed(project, self.still_ignored)
        if project.config.gitignore_mode == "private" and set(names) & set(DIARY_FILES):
            names = ["diary/", *(name for name in names if name not in DIARY_FILES)]
        if not names:
            return
        path = os.path.join(project.common_git_dir, "info", "exclude")
        text = files.read_text(path) or ""
        prefix = re.sub(r"[\\*?\[]", r"\\\g<0>", project.prefix)
        rules = "".join(f"/{prefix}{name}\n" for name in names)
        gap = blank_line_after(text, "\n")
        files.write_all(
            {path: f"{text}{gap}# These notes were never meant to be committed.\n{rules}"}
        )


def _skill(path: str) -> str:
    """Return the folder of the skill that a shipped file belongs to, if any."""
    return ".claude/" + "/".join(path.split("/")[:2]) if path.startswith("skills/") else ""
