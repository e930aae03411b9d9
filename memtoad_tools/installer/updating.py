"""Carrying a project through Copier's part of an update, even one that is killed and run again.

Copier merges an edited skill only if git tracks it and the template's history is at hand. Any
other it resets or deletes. So `begin` puts each edit into the clone's state, and the edit leaves
there only once it is back in the project.
"""

from __future__ import annotations

import glob
import os
import re
import subprocess
import sys
import tempfile
from typing import NamedTuple

from memtoad import exclude, files, fragments
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.install import remove_files, skills
from memtoad.project import CONFIG, ENGINE, Project

# In the clone's state.
_JOURNAL = "update.json"  # there from `begin` to `end`
_EDITS = "edited-skills"
_ORIGINALS = "skill-originals"  # skills as they were shipped, by checksum: git may never see them

_RECENT_VERSIONS = 100
_MOST_CONFLICTS = 127  # `git merge-file` exits with their number, and above this on an error
_LABELS = ("-L", "before updating", "-L", "last update", "-L", "after updating")  # Copier's own
# Renders only the files that are missing, and runs no installer.
_COPY_MISSING = ("copy", "--skip=*", "--skip-tasks", "--quiet", "--defaults", "--trust")


class Edit(NamedTuple):
    """A skill's file as the user left it, and as it was shipped. That is empty if unknown."""

    text: bytes
    original: bytes


class Merged(NamedTuple):
    """What an edited file holds after the update, and what the user should hear of it."""

    text: bytes
    notice: str = ""
    has_conflicts: bool = False


def is_unfinished(project: Project) -> bool:
    """Say whether an update began in this work tree, and never reached its end."""
    return os.path.exists(project.clone_path(_JOURNAL))


def begin(project: Project, template: str) -> None:
    """Store all that Copier is about to overwrite. A second call loses nothing of the first."""
    arriving = _template_skills(template)
    installed = skills.checksums(project)
    present = {name: files.read_bytes(project.path(name)) or b"" for name in installed}
    unedited = [text for name, text in present.items() if skills.checksum(text) == installed[name]]
    # After a kill, config.json and a skill may be of different versions. Neither is an edit.
    _store_originals(project, [*unedited, *arriving.values()])

    if is_unfinished(project):
        # Copier would take a skill that the first attempt added for one of the user's.
        added = [name for name in arriving if name not in rendered_before(project)]
        remove_files(project, [name for name in added if _is_unedited(project, name)])
    else:
        journal = {"rendered": rendered_before(project), "deleted": deleted_skills(project)}
        files.write_state(project.clone_path(_JOURNAL), journal, durable=True)
    for name, edit in edits(project, template, list(arriving)).items():
        kept = f"{_kept_path(project, name)}.{skills.checksum(edit.text)}"
        if not os.path.exists(f"{kept}.edited"):
            files.write_all({f"{kept}.original": edit.original, f"{kept}.edited": edit.text})
    _hide_new_skills(project, list(arriving))


def render_missing(project: Project, template: str, answers_file: str) -> None:
    """Bring back the ignored files, which Copier deletes as if the user had."""
    if os.path.exists(project.path(CONFIG)):
        names = [*skills.installed_files(project), fragments.FILE]
        missing = [name for name in names if not os.path.exists(project.path(name))]
        if not (missing and project.git.ignored(missing)):
            return
    copier = [sys.executable, "-I", "-m", "copier"]
    command = [*copier, *_COPY_MISSING, "--vcs-ref=HEAD", "-a", answers_file, template, "."]
    if subprocess.run(command, cwd=project.root, check=False).returncode:
        raise MemtoadError("restore_failed", "Run `copier recopy --trust` to restore its files.")


def remove_obsolete(project: Project) -> None:
    """Delete what the last version rendered and this one does not, and what the user deleted."""
    journal = files.read_state(project.clone_path(_JOURNAL))
    shipped = skills.installed_files(project)
    theirs = tuple(f"{skills.FOLDER}{name}/" for name in project.config.kept_skills)
    obsolete = [name for name in journal.get("rendered", []) if name not in shipped]
    deleted = [name for name in journal.get("deleted", []) if _is_unedited(project, name)]
    remove_files(project, [name for name in obsolete + deleted if not name.startswith(theirs)])


def put_edits_back(project: Project) -> list[str]:
    """Merge each stored edit into its new skill, unless Copier did. Returns notices."""
    notices = []
    for name, stored in _stored_edits(project).items():
        path = project.path(name)
        text = files.read_bytes(path)
        if text is None or skills.checksum(text) == skills.checksums(project).get(name):
            for kept in stored:
                edited, original = (
                    files.read_bytes(f"{kept}.{end}") for end in ("edited", "original")
                )
                text, notice, _ = merge(name, Edit(edited or b"", original or b""), text)
                notices.append(notice)
            files.write_all({path: text})
        for kept in stored:
            files.write_all({f"{kept}.edited": None, f"{kept}.original": None})
    return [notice for notice in notices if notice]


def end(project: Project, template: str) -> None:
    """Close an install or an update, and keep only the originals that the next one needs."""
    files.remove(project.clone_path(_JOURNAL))
    files.remove(project.clone_path(_ORIGINALS))
    if skills.installed_files(project):
        _store_originals(project, list(_template_skills(template).values()))


def rendered_before(project: Project) -> list[str]:
    """Return the files of the last finished run that depend on its answers or its version."""
    if is_unfinished(project):
        return list(files.read_state(project.clone_path(_JOURNAL)).get("rendered", []))
    names = list(skills.checksums(project))
    # Releases up to 1.1.0 rendered these too.
    for path in glob.glob(f"{glob.escape(project.path(fragments.OLD_FOLDER))}/*"):
        names.append(f"{fragments.OLD_FOLDER}/{os.path.basename(path)}")
    names.append(f"{ENGINE}/ruff.toml")
    return [name for name in names if ".." not in name and os.path.isfile(project.path(name))]


def deleted_skills(project: Project) -> list[str]:
    """Return the files that the user deleted. An ignored one may just be missing from a clone."""
    names = [name for name in skills.checksums(project) if name.startswith(skills.FOLDER)]
    missing = [name for name in names if not os.path.exists(project.path(name))]
    return sorted(set(missing) - set(project.git.ignored(missing))) if missing else []


def edits(project: Project, template: str, arriving: list[str]) -> dict[str, Edit]:
    """Return each edited file of our skills. `arriving` are the files of the new version."""
    checksums = skills.checksums(project)
    # Without config.json, any skill that has one of our names may be ours.
    names = {*(checksums or arriving), *rendered_before(project)}
    found = {}
    for name in sorted(name for name in names if name.startswith(skills.FOLDER)):
        text = files.read_bytes(project.path(name))
        shipped = checksums.get(name, "")
        if text and skills.checksum(text) != shipped and not _is_unedited(project, name):
            found[name] = Edit(text, _original(project, template, name, shipped))
    return found


def merge(name: str, edit: Edit, new: bytes | None) -> Merged:
    """Merge an edit with the file's new version, which is None if there is none."""
    if new is None:
        return Merged(edit.text, f"{name} is no longer shipped. You edited it, so it was kept.")
    if skills.checksum(new) in map(skills.checksum, edit):
        return Merged(edit.text)
    with tempfile.TemporaryDirectory(prefix="memtoad-") as folder:
        sides = {"mine": edit.text, "base": edit.original, "new": new}
        for side, text in sides.items():
            with open(os.path.join(folder, side), "wb") as file:
                file.write(skills.with_lf(text))
        conflicts, output, _ = Git(folder).call("merge-file", "--stdout", *_LABELS, *sides)
    if not edit.original or not 0 <= conflicts <= _MOST_CONFLICTS:
        notice = f"{name} has your edits, which cannot be merged with its new version."
        return Merged(edit.text, f"{notice} It was kept.")
    text = output.encode("utf-8", "surrogateescape")
    if b"\r\n" in edit.text:
        text = text.replace(b"\n", b"\r\n")
    if not conflicts:
        return Merged(text)
    notice = f"Your edit to {name} clashes with the new version. Resolve it there."
    return Merged(text, notice, has_conflicts=True)


def _original(project: Project, template: str, name: str, checksum: str) -> bytes:
    """Find a skill as it was shipped: in the clone's state, or in the history of either side."""
    if not checksum.isalnum():  # it comes from config.json, and becomes part of a path
        return b""
    if stored := files.read_bytes(project.clone_path(f"{_ORIGINALS}/{checksum}")):
        return stored
    for git, path in ((Git(template), name.removeprefix(".claude/")), (project.git, name)):
        for commit in git.ask("log", f"-{_RECENT_VERSIONS}", "--format=%H", "--", path).split():
            _, output, _ = git.call("cat-file", "blob", f"{commit}:./{path}")
            text = output.encode("utf-8", "surrogateescape")
            if skills.checksum(text) == checksum:
                return text
    return b""


def _store_originals(project: Project, texts: list[bytes]) -> None:
    paths = {project.clone_path(f"{_ORIGINALS}/{skills.checksum(text)}"): text for text in texts}
    files.write_all(paths, durable=False)


def _is_unedited(project: Project, name: str) -> bool:
    checksum = skills.checksum(files.read_bytes(project.path(name)) or b"")
    return os.path.exists(project.clone_path(f"{_ORIGINALS}/{checksum}"))


def _template_skills(template: str) -> dict[str, bytes]:
    """Map the name that each file would have in a project to its text."""
    folder = os.path.join(template, "skills")
    found = {}
    for path in glob.glob(f"{glob.escape(folder)}/*/**", recursive=True):
        if os.path.isfile(path):
            name = skills.FOLDER + os.path.relpath(path, folder).replace(os.sep, "/")
            found[name] = files.read_bytes(path) or b""
            prettier = files.read_bytes(os.path.join(folder, ".prettierrc")) or b""
            found[f"{skills.folder_of(name)}/.prettierrc"] = prettier  # each skill gets a copy
    return found


def _hide_new_skills(project: Project, arriving: list[str]) -> None:
    """Where git sees none of our files, it must not see a skill that Copier is about to add."""
    if project.git_dir and project.git.ignored([CONFIG]):
        rules = exclude.read_rules(project)
        folders = sorted(set(map(skills.folder_of, arriving)))
        new = [f"/{folder}/" for folder in folders if not os.path.exists(project.path(folder))]
        exclude.write_rules(project, list(dict.fromkeys(rules + new)))


def _kept_path(project: Project, name: str) -> str:
    return project.clone_path(f"{_EDITS}/{name.replace('/', '%')}")


def _stored_edits(project: Project) -> dict[str, list[str]]:
    """Map each file to its stored edits, oldest first. Each attempt may have found another."""
    folder = project.clone_path(_EDITS)
    stored: dict[str, list[str]] = {}
    paths = [entry.path for entry in os.scandir(folder)] if os.path.isdir(folder) else []
    for path in sorted(paths, key=os.path.getmtime):
        if found := re.fullmatch(r"(.+?)(?:\.[0-9a-f]{40})?\.edited", os.path.basename(path)):
            stored.setdefault(found[1].replace("%", "/"), []).append(path.removesuffix(".edited"))
    return stored
