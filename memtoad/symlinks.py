"""Which symlinks are followed.

A link that git tracks came with the repository, so whoever wrote the repository chose where it
leads, and it must stay inside the clone. In a diary file's place it must lead to tracked markdown,
or it could read an ignored file to the agent, or have a save write into a script. Any other link
is the user's own, and may lead anywhere.
"""

from __future__ import annotations

import os

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.project import Project, find_repository, has_diary_name

_LONGEST_LINK = 4096  # bytes


def require_followable(project: Project, path: str) -> None:
    """Refuse a path that a tracked link leads astray. Only a link costs a git call."""
    links: list[str] = []
    _collect_links(path, links)
    for link in links:
        target = os.path.realpath(link)
        stands_for_diary = has_diary_name(path) and target == os.path.realpath(path)
        if not _is_inside(project, target):
            fault = f"out of the project, to {target}"
        elif stands_for_diary and not _is_tracked_markdown(target):
            fault = f"to {target}, which is not a markdown file that git tracks"
        else:
            continue
        if _is_inside(project, link) and _is_tracked(link):
            raise MemtoadError(
                "outside_project",
                f"{link} is a link that git tracks, and it leads {fault}. "
                "Put a real file or folder in its place, or, if you made the link yourself, "
                "untrack it with `git rm --cached`.",
            )


def text_link_target(path: str) -> str | None:
    """Return where a link leads that git checked out as a text file, as it does on Windows."""
    if os.path.islink(path) or not os.path.isfile(path) or os.path.getsize(path) > _LONGEST_LINK:
        return None
    text = files.read_bytes(path)
    if not text or b"\n" in text.rstrip():
        return None
    folder, name = os.path.split(path)
    git = Git(folder)
    if not any(entry.is_link for entry in git.index_entries(f":(literal){name}")):
        return None
    if git.ask("config", "--bool", "core.symlinks") != "false":  # a file has replaced the link
        return None
    return os.path.normpath(os.path.join(folder, os.fsdecode(text.rstrip())))


def through_text_links(project: Project, path: str) -> str:
    """Return the file that a path stands for, which has to be in the project."""
    passed = [path]
    while target := text_link_target(os.path.realpath(passed[-1])):
        if target in passed or not _is_inside(project, os.path.realpath(target)):
            require_no_text_link(os.path.realpath(path))
        passed.append(target)
    return passed[-1]


def require_no_text_link(path: str) -> None:
    """Refuse to write into a link's text, which would break the link for everyone."""
    if target := text_link_target(path):
        raise MemtoadError(
            "link_as_text",
            f"{path} is a link to {target}, which git checked out as text. Run "
            "`git config core.symlinks true`, delete the file and check it out again.",
        )


def _collect_links(path: str, links: list[str]) -> None:
    """Add each link that opening `path` passes through: the file, its parents, and any chain."""
    while (folder := os.path.dirname(path)) != path:
        if os.path.islink(path):
            real_folder = os.path.realpath(folder)
            link = os.path.join(real_folder, os.path.basename(path))
            if link not in links:  # links may form a circle
                links.append(link)
                _collect_links(os.path.join(real_folder, os.readlink(link)), links)
        path = folder


def _is_inside(project: Project, path: str) -> bool:
    """Say whether a path is in this work tree or the main one. Git's own folder is not."""
    if not project.top or _is_below(os.path.realpath(project.common_git_dir), path):
        return False
    main_top, _ = find_repository(project.home) or (project.top, "")
    for top in (project.top, main_top):
        if _is_below(top, path):
            return ".git" not in path[len(top) :].lower().split(os.sep)
    return False


def _is_below(folder: str, path: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _is_tracked(link: str) -> bool:
    # Asked in the link's own folder, so that a submodule answers for its links. Where the file
    # system ignores letter case, `Diary` is opened as `diary`.
    folder, name = os.path.split(link)
    return bool(Git(folder).run("ls-files", "--", f":(literal,icase){name}"))


def _is_tracked_markdown(path: str) -> bool:
    folder, name = os.path.split(path)
    if not name.lower().endswith((".md", ".markdown")) or not os.path.isdir(folder):
        return False
    return Project.at(folder).tracks(name)
