"""Noticing that git rewrites the diary, as a checkout, a pull or a stash does."""

from __future__ import annotations

import os
import time

from memtoad.project import Project

# `git commit` keeps the index locked while its editor is open, and a crash leaves it locked.
_CHECKOUT_SECONDS = 3
_POLL_SECONDS = 0.005


def wait_for_git(project: Project) -> None:
    """Let a checkout end. It locks the index from its first look at a file to its last write."""
    if not project.git_dir:
        return
    for _ in range(int(_CHECKOUT_SECONDS / _POLL_SECONDS)):
        try:
            locked_at = os.path.getmtime(os.path.join(project.git_dir, "index.lock"))
        except OSError:
            return
        if time.time() - locked_at > _CHECKOUT_SECONDS:
            return
        time.sleep(_POLL_SECONDS)


def staged_blobs(project: Project) -> dict[str, str]:
    """Return the id of each diary file in git's index. A checkout of other text changes it."""
    if not project.git_dir:
        return {}
    wait_for_git(project)
    return {entry.path: entry.blob for entry in project.git.index_entries(*project.diary)}


def checked_out(project: Project, name: str, blob: str | None) -> bytes | None:
    """Return a blob as a checkout would write it, or None when there is none."""
    if blob is None:
        return None
    path = project.prefix + name
    failed, text, _ = project.git.call("cat-file", "--filters", f"--path={path}", blob)
    return None if failed else text.encode("utf-8", "surrogateescape")
