"""Text that was written in a work tree, and has not reached the file that the clone shares.

That is a batch which a sandbox kept `save` from applying, or a stray copy of an ignored file.
Every hook looks for both, so what deals with them is imported only once there is one.
"""

from __future__ import annotations

import os

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import WAITING, Project


def take_in(project: Project, *, all_trees: bool = True) -> list[str]:
    """Save the waiting batches and keep the stray copies. Returns what the agent must be told."""
    notices = []
    try:
        if os.path.isdir(project.path(WAITING)):
            from memtoad.diary.write.save import save_waiting

            notices += save_waiting(project)
    except (MemtoadError, OSError) as error:
        notices.append(f"A save still waits in {project.path(WAITING)}. {error}")
    trees = [project] if project.is_linked else []
    if all_trees and project.git_dir:
        trees = project.linked_projects()
    for tree in trees:
        try:
            for name in tree.ignored_diary_files:
                notices += _keep_stray(tree, name)
        except (MemtoadError, OSError):
            continue  # one damaged work tree must not hold up the rest, and reports its own error
    return notices


def _keep_stray(tree: Project, name: str) -> list[str]:
    """Keep a linked work tree's own copy of a shared file, once after each edit of it."""
    path = tree.path(name)
    # What lies behind a link outlives the work tree, and may be the shared file itself.
    if not os.path.isfile(path) or os.path.realpath(path) != path:
        return []
    record = tree.clone_path(f"carried/{os.path.basename(name)}.stamp")
    stamp = files.stamp(path)
    if files.read_text(record) == stamp or not tree.can_keep_state:
        return []
    shared = tree.diary_path(name)
    if shared == path:
        return []
    from memtoad.diary import versions
    from memtoad.diary.lock import locked

    with locked(tree):
        copy = files.read_bytes(path)
        is_news = bool(copy) and copy != files.read_bytes(shared)
        if copy and is_news:
            versions.add(tree, name, copy, "local")
        files.write_all({record: stamp})
    if not is_news:  # as when `.worktreeinclude` has just copied it
        return []
    return [
        f"{path} is a stray copy, which neither the briefing nor the commit gate reads. The real "
        f"file is {shared}. Record what is new with `{tree.command} note` or `save`, or edit that "
        "file. The copy is kept as a version, which `restore` lists."
    ]
