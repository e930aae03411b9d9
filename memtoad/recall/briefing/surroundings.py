"""What the user is working on: the folder, the changed files and the branch."""

from __future__ import annotations

from typing import NamedTuple

from memtoad.git import UnusableRepositoryError
from memtoad.project import Project
from memtoad.recall.index import Index

_TRUNK_BRANCHES = ("main", "master")
_TRUNK_REFS = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
# Past these, a change is about everything, and looking further only costs time.
_FILE_LIMIT = 200
_KEY_LIMIT = 500


class Surroundings(NamedTuple):
    """The work in hand, and the numbers of the entries that are close to it."""

    paths: list[str]  # the changed files, and the current folder with a slash
    branch: str
    nearby: set[int]
    from_branch: set[int]


def look_around(index: Index, cwd: str) -> Surroundings:
    """Find out what someone in `cwd` is working on. Outside git, only the folder is known."""
    project = index.project
    branch, changed = _status(project)
    from_branch: set[int] = set()
    if base := _fork_point(project, branch):
        changed += project.git.paths("diff-tree", "-r", "--name-only", "--relative", base, "HEAD")
        if any(name in changed for name in project.diary.of_entries):
            # Diffing a large diary is slow, so the answer is kept until either side changes.
            source = [base, project.entry_stamps()]
            keys = project.derived("branch.json", source, lambda: _keys_added_since(project, base))
            from_branch = index.with_keys(keys[:_KEY_LIMIT])
    # These change along with any work, so they say nothing of it.
    not_work = (*project.diary, ".claude/")
    paths = [name for name in changed if not name.startswith(not_work)][:_FILE_LIMIT]
    if folder := project.relative(cwd):
        paths.append(f"{folder}/")
    return Surroundings(paths, branch, index.concerned_with(paths), from_branch)


def _status(project: Project) -> tuple[str, list[str]]:
    """Return the branch and the files with uncommitted changes, from one run of git."""
    if not project.git_dir:
        return "", []
    try:
        branch, lines = project.git.status(project.prefix)
    except UnusableRepositoryError:  # the diary is still wanted, and the gate gives the reason
        return "", []
    return branch, [line.path for line in lines]


def _fork_point(project: Project, branch: str) -> str | None:
    """Return the commit at which a topic branch left the trunk."""
    if not branch or branch in _TRUNK_BRANCHES:
        return None
    for trunk in _TRUNK_REFS:
        if base := project.git.ask("merge-base", "HEAD", trunk):
            return base
    return None


def _keys_added_since(project: Project, base: str) -> list[str]:
    names = project.diary.of_entries
    diff = project.git.ask("diff-index", "-p", "-U0", "--no-color", base, "--", *names)
    keys = []
    for line in diff.split("\n"):
        if line.startswith("+## ") and (heading := line.removeprefix("+## ").split()):
            keys.append(heading[0].strip("`").casefold())
    return keys
