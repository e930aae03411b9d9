"""What every later update needs from Copier's answers file, and Copier could not know.

Copier records the path that it was given, which a teammate does not have, and for a clone with
local changes a commit that exists nowhere. It leaves the diary's folder open.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from memtoad import files
from memtoad.git import Git
from memtoad.install import diary_place, recorded_source
from memtoad.install.recorded_source import ANSWER, COMMIT, LOCATION, URL
from memtoad.project import CONFIG, DiaryFiles, Project

_DIARY_DIR = "diary_dir"


def settle(project: Project, template: str) -> list[str]:
    """Complete the answers file. Returns notices."""
    return _settle_diary_dir(project) + _settle_source(project, template)


def _settle_diary_dir(project: Project) -> list[str]:
    """Fill in an empty answer, so that both files are what Copier would render from it."""
    if recorded_source.answer(project, _DIARY_DIR):
        return []
    folder, reason = choose_diary_dir(project)
    if folder != project.config.diary_dir:
        path = project.path(CONFIG)
        old, new = (f'"{_DIARY_DIR}": "{name}"' for name in (project.config.diary_dir, folder))
        files.write_all({path: (files.read_text(path) or "").replace(old, new)}, writer="install")
        # Whatever the project has worked out so far rests on the old folder.
        for cached in set(vars(project)) - {"root", "top", "git_dir"}:
            delattr(project, cached)
    _record(project, _DIARY_DIR, folder)  # last, so that a killed run chooses again
    return [reason] if reason and not project.config.is_traceless else []


def choose_diary_dir(project: Project) -> tuple[str, str]:
    """Return the folder for an open answer, and what to say if it is an unusual one."""
    for folder in diary_place.FOLDERS:
        if any(os.path.lexists(project.path(name)) for name in DiaryFiles.within(folder)):
            return folder, ""  # a diary never moves unasked
    usual = diary_place.FOLDERS[0]
    if obstacle := diary_place.obstacle(project, usual):
        folder = diary_place.free_folder(project)
        return folder, f"The diary is in {folder}/, because {obstacle}."
    return usual, ""


def _settle_source(project: Project, template: str) -> list[str]:
    """Replace what Copier recorded of a local clone with what lasts."""
    location, commit = recorded_source.read(project)
    if not commit or recorded_source.git_url(location):
        return []
    clone = os.path.expanduser(location)
    if not os.path.isabs(clone):  # relative to wherever Copier ran, which only its checkout knows
        clone = os.path.normpath(Git(template).ask("config", "remote.origin.url") or clone)
    if not _is_clone(clone):
        return []
    notices = []
    if not Git(clone).commit_id(commit):
        commit = Git(clone).run("describe", "--tags", "--always").strip()  # as Copier spells it
        _record(project, COMMIT, commit)
        notices.append(
            f"Uncommitted changes in {clone} were included. Updates start from its last commit, "
            f"{commit}, and take those changes for your own edits."
        )
    if remote := remote_with(clone, commit):
        _record(project, LOCATION, remote)
    elif project.config.gitignore_mode != "private":
        notices.append(
            f"Teammates cannot update from {clone}: no shared remote of it has {commit}. Push that "
            f"commit, then set {LOCATION} in {project.config.answers_file} to the remote's URL."
        )
    return notices


def remote_with(clone: str, commit: str) -> str:
    """Return, as Copier spells it, a remote that had the commit when the clone last looked."""
    if not _is_clone(clone):
        return ""
    git = Git(clone)
    remotes = git.ask("remote").splitlines()
    for name in sorted(remotes, key=lambda remote: remote != "origin"):
        if not git.ask("for-each-ref", f"--contains={commit}", f"refs/remotes/{name}"):
            continue
        # Not `remote get-url`, which applies this person's own `insteadOf` rules.
        url = recorded_source.without_credentials(git.ask("config", f"remote.{name}.url"))
        if URL.match(url):
            known_to_copier = url.startswith(("https://", "git@")) and url.endswith(".git")
            return url if known_to_copier else f"git+{url}"
        folder = Path(clone, url).resolve()
        if (folder / "HEAD").is_file():  # bare, so not just one more person's clone
            return f"git+{folder.as_uri()}"
    return ""


def _is_clone(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _record(project: Project, key: str, value: str) -> None:
    # Quoted only where Copier would quote too, so that its next run changes no line.
    if not re.fullmatch(r"\.?\w[\w+.@:/%~-]*", value) or re.fullmatch(r"[\d.]+", value):
        value = "'" + value.replace("'", "''") + "'"
    path = project.path(project.config.answers_file)
    text = re.sub(ANSWER % key, lambda _: f"{key}: {value}", files.read_text(path) or "")
    files.write_all({path: text}, writer="install")
