"""Fitting Memtoad into files that the user owns, and taking it out again.

Each module imports only from its own row and those above it:

    block, json_edit, yaml_edit              our part of one kind of text
    agents, agent_settings, git_rules        what the chosen hosts and git need
    builds, diary_place                      what the project has already
    engine_copy, skills, recorded_source     the files that are Memtoad's alone
    git_commands, git_hook, clone            git's config, hook and exclude file
    shared_files, modes                      the user's files, and what git may see
    hand_kept                                the memory that there is to import
    plan/                                    what all of these should hold, given the answers
    doctor, hook_trial                       how they differ from that
    uninstall                                taking all of it out

`launcher` is the script that a project gets, and what only Copier runs is in
`memtoad_tools/installer/`. Here is what all the others share.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Literal

from memtoad import files
from memtoad.project import Project

Verb = Literal["created", "updated", "removed", "set"]
Changes = dict[str, Verb]


def verb_for(before: str | bytes | None, after: str | bytes | None) -> Verb:
    """Name the change between two different contents. None stands for no file."""
    if after is None:
        return "removed"
    if before is None:
        return "created"
    return "updated"


def change_lines(changes: Mapping[str, str]) -> list[str]:
    """Return a line for each file."""
    return [f"  {verb:8} {name}" for name, verb in changes.items()]


def peek(project: Project, name: str) -> str:
    """Read a file that may never be edited, as far as it is UTF-8. A missing one is empty."""
    if files.is_masked(project.path(name)):
        return ""
    return (files.read_bytes(project.path(name)) or b"").decode("utf-8", "replace")


def remove_files(project: Project, names: list[str]) -> None:
    """Delete files of ours, and the folders that this leaves empty."""
    for name in names:
        files.remove(project.path(name))
        files.remove_empty_folders(os.path.dirname(project.path(name)), project.root)
