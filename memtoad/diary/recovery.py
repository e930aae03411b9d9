"""Looking after the files that git ignores: one that is lost comes back, without being asked."""

from __future__ import annotations

import contextlib
import os

from memtoad import files, symlinks
from memtoad.diary import access, versions
from memtoad.diary.lock import locked
from memtoad.errors import MemtoadError
from memtoad.project import CONFIG, Project, find_project, find_repository

_UNINSTALLED = "uninstalled"


def find_even_if_wiped(start: str) -> Project | None:
    """Return the project at or above `start`, though `git clean` may have left none of it."""
    if project := find_project(start):
        return project
    folder = os.path.realpath(start)
    repository = find_repository(folder)
    if repository is None:
        return None
    top, _ = repository
    while True:
        project = Project.at(folder)
        if has_versions(project) or _missing_with_copy(project):
            # Without a config, an added work tree cannot tell that it shares the main one's files.
            return Project.at(project.home) if os.path.isdir(project.home) else project
        if folder == top:
            return None
        folder = os.path.dirname(folder)


def lost_files(project: Project) -> list[str]:
    """Return the ignored files that are missing and can be brought back."""
    missing = _missing_with_copy(project)
    if missing and os.path.exists(_mark(project, _UNINSTALLED)) and not project.config.installed:
        return []
    return [name for name in missing if versions.kind_of(project, name) == "ignored"]


def deleted(project: Project) -> list[str]:
    """Name the way back for each committed file that is gone. A sparse checkout has its own."""
    if not project.git_dir or os.path.exists(f"{project.git_dir}/info/sparse-checkout"):
        return []
    shared = [name for name in project.diary if name not in project.ignored_diary_files]
    gone = [name for name in shared if not os.path.lexists(project.diary_path(name))]
    return [
        f"{name} is missing. `git checkout HEAD -- {os.path.relpath(project.path(name))}` brings "
        f"back its last commit, and `{project.command} restore` lists what was saved since."
        for name in gone
        if project.git.ask("rev-parse", "--verify", f"HEAD:./{name}")
    ]


def bring_back(project: Project, seconds: float = 60) -> list[str]:
    """Restore the `lost_files`, keep the edited ones, and return what the user has to be told."""
    if not project.git_dir:
        return []
    _follow_project(project, seconds)
    notices = _follow_move(project)  # a file that was only left behind is not lost
    lost = lost_files(project)
    stashed = [name for name in lost if _is_stashed(project, name)]
    notices += [f"{name} is in your stash. `git stash pop` brings it back." for name in stashed]
    if lost != stashed:
        with locked(project, seconds):
            names = [name for name in lost_files(project) if name not in stashed]
            notices += restore_latest(project, names)
        if not os.path.exists(project.installation.path(CONFIG)):
            notices.append("Memtoad's own files are not here. `memtoad init .` puts them back.")
    with contextlib.suppress(MemtoadError, OSError):  # a full disk must not stop a search
        versions.catch_up(project, seconds, project.ignored_diary_files)
        notices += _replaced_by_git(project)
    return notices


def restore_latest(project: Project, names: list[str]) -> list[str]:
    """Write the latest ignored version of missing files, and return notices. The lock is held."""
    # Few runs come this far, and the patterns are slow to load.
    from memtoad.text.secrets import find_secret

    notices = []
    for name in names:
        if project.can_keep_state:
            versions.adopt_first_release(project, name)
        version = versions.latest(project, name, "ignored")
        if version is None:
            continue
        content = version.read()
        symlinks.require_followable(project, project.diary_path(name))
        files.write_all({project.diary_path(name): content})
        notices.append(
            f"{name} was missing, and is restored from the copy of {version.day} "
            f"{version.time}. `{project.command} restore` lists every copy."
        )
        if secret := find_secret(content.decode(errors="replace")):
            notices.append(
                f"That copy seems to hold a secret ({secret}). `check` names the line. "
                f"Take it out, and run `{project.command} restore --purge`."
            )
    return notices


def before_install(project: Project) -> list[str]:
    """Restore what a starter would take the place of, and keep the files as they are."""
    if not project.git_dir:
        return []
    moved = _follow_move(project)
    with locked(project):
        files.remove(_mark(project, _UNINSTALLED))
        names = lost_files(project)
        if not project.has_diary():  # the ignore rules may have gone with it
            missing = _missing_with_copy(project)
            names = [name for name in missing if not project.tracks(name)]
        notices = restore_latest(project, names)
        versions.keep_changes(project)
        # After a switch of mode, git tracks these until the user runs `git rm --cached`, and
        # from then on any checkout may remove them.
        for name in project.ignored_diary_files:
            if not _is_old_branch(project, name):
                versions.keep(project, name, "ignored")
    return moved + notices


def before_uninstall(project: Project) -> None:
    """Keep the files a last time. Whoever deletes them from here on means it."""
    if not project.git_dir:
        return
    with locked(project):
        versions.keep_changes(project)
        if has_versions(project):
            files.create(_mark(project, _UNINSTALLED))
        else:
            files.remove(versions.folder(project))


def has_versions(project: Project) -> bool:
    """Say whether any version of any file is kept."""
    return any(versions.versions_of(project, name) for name in project.diary)


def _is_old_branch(project: Project, name: str) -> bool:
    """Say whether a tracked file's text comes from before the ignored text that is kept."""
    latest = versions.latest(project, name, "ignored")
    if latest is None or not project.tracks(name):
        return False
    committed = project.git.ask("log", "-1", "--format=%ct", "--", name)
    return bool(committed) and int(committed) < os.path.getmtime(latest.path)


def _follow_move(project: Project) -> list[str]:
    """Fetch the ignored files that git left in the diary's former folder, and return notices."""
    holder = access.due_to_move(project)
    if holder is None:
        return []
    from memtoad.diary import moving  # it loads the diary's parsers

    return moving.fetch_left_behind(holder)


def _is_stashed(project: Project, name: str) -> bool:
    """`git stash --all` takes ignored files too, and its pop stops at one that has come back."""
    version = versions.latest(project, name, "ignored")
    if version is None:
        return False
    failed, text, _ = project.git.call("cat-file", "blob", f"refs/stash^3:./{name}")
    return not failed and text.encode("utf-8", "surrogateescape") == version.read()


def _replaced_by_git(project: Project) -> list[str]:
    """Say once that a pull or a checkout has put a tracked file in an ignored one's place."""
    notices = []
    for name in project.diary:
        path = project.diary_path(name)
        version = versions.latest(project, name, "ignored")
        if version is None or project.is_linked or version.is_text_of(path):
            continue
        mark = _mark(project, f"noticed-{os.path.basename(name)}-{version.number}")
        if os.path.exists(mark) or not project.tracks(name) or not files.create(mark):
            continue
        # After a switch to shared mode, the tracked file is the same text, carried on.
        if set(version.read().splitlines()) - set((files.read_bytes(path) or b"").splitlines()):
            notices.append(
                f"Git tracks {name} here, and has replaced the text that you kept out of git. "
                f"`{project.command} restore {name} {version.number} --show` prints yours."
            )
    return notices


def _follow_project(project: Project, seconds: float) -> None:
    """Fetch the versions of a project whose folder was renamed. They lie under the old name."""
    if os.path.exists(versions.folder(project)) or not project.can_keep_state:
        return
    state = os.path.join(project.common_git_dir, "memtoad")
    names = os.listdir(state) if os.path.isdir(state) else []
    for prefix in ["", *(name.replace("%", "/") for name in names if name.endswith("%"))]:
        root = os.path.normpath(os.path.join(project.top, prefix))
        former = Project(root, project.top, project.git_dir)
        is_orphan = has_versions(former) and not os.path.exists(former.installation.path(CONFIG))
        if is_orphan and _was_at(project, former):
            with locked(project, seconds), contextlib.suppress(OSError):  # another was faster
                files.make_folder(project.common_path(""))
                files.move(versions.folder(former), versions.folder(project))
            return


def _was_at(project: Project, former: Project) -> bool:
    """An ignored file came along, or else git knows of the rename."""
    for name in project.ignored_diary_files:
        kept = versions.versions_of(former, name)
        # A single version may be the starter, which any two projects have in common.
        if len(kept) > 1 and kept[-1].is_text_of(project.diary_path(name)):
            return True
    renames = ("--follow", "--diff-filter=R", "--name-status", "--format=", "-z", "--", CONFIG)
    return former.prefix + CONFIG in project.git.ask("log", *renames).split("\0")


def _missing_with_copy(project: Project) -> list[str]:
    if not project.git_dir:
        return []
    missing = [name for name in project.diary if not os.path.lexists(project.diary_path(name))]
    return [name for name in missing if _has_copy(project, name)]


def _has_copy(project: Project, name: str) -> bool:
    if versions.first_release_copy(project, name):
        return True
    latest = versions.latest(project, name, "ignored")
    return latest is not None and latest.size > 0  # an emptied file was a fresh start


def _mark(project: Project, name: str) -> str:
    """Return the path of an empty file, among the versions, that records one fact."""
    return os.path.join(versions.folder(project), name)
