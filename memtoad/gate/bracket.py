"""Where HEAD was before each of the agent's commands. Only what moves it from there is the agent's.

This runs around every command, so it imports little and reads git's files itself.
"""

from __future__ import annotations

import json
import os
import re
import zlib

from memtoad import files
from memtoad.hosts.messages import Event
from memtoad.project import Project, find_project
from memtoad.text import path_forms

# Git ignores an alias that has the name of one of its own commands, so none of these commits.
GIT_COMMANDS = frozenset(
    """
    add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout
    cherry cherry-pick clean clone config count-objects describe diff diff-files diff-index
    diff-tree fetch for-each-ref format-patch fsck gc grep hash-object help init log ls-files
    ls-remote ls-tree merge merge-base mv name-rev notes pull push range-diff read-tree rebase
    reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status
    submodule switch symbolic-ref tag update-index version worktree
    """.split()
)
_PUNCTUATION = "\"'`;&|()<>\\/="
_TO_SPACES = str.maketrans(_PUNCTUATION, " " * len(_PUNCTUATION))
# What git keeps in its folder while an operation waits for its commit.
_OPERATION_FILES = (
    "MERGE_HEAD",
    "SQUASH_MSG",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "rebase-merge",
    "rebase-apply",
)
_SUBJECT = "bracket"
_NAMED_FOLDERS = 8  # each one costs a search for its project
_FOLDER = r"""(?:\b(?:cd|pushd|work-tree)|\s-C|\w=) *("[^"\0]+"|'[^'\0]+'|[^\s\0;&|()"']+)"""
_QUOTED = r""""[^"]*"|'[^']*'"""
_COMMIT_STEP = r"\s*git(?: -[Cc] \S+)* commit\b(?!.*--(?:dry-run|short|porcelain|help))"


class Bracket:
    """A project whose HEAD a command has moved."""

    def __init__(self, project: Project, head_before: str | None, was_concluding: bool) -> None:
        self.project = project
        self.head_before = head_before  # empty before a first commit, None if no hook saw it
        self.was_concluding = was_concluding  # git keeps no trace of that after the commit


def may_commit(command: str) -> bool:
    """Say whether a command could hold a `git commit`, or an alias of it."""
    if "git" not in command:
        return False
    if "commit" in command:
        return True
    words = command.translate(_TO_SPACES).split()
    return any(
        word in ("git", "git.exe") and following not in GIT_COMMANDS
        for word, following in zip(words, words[1:])
    )


def concludes_operation(project: Project) -> bool:
    """Say whether a merge, rebase, cherry-pick or revert is under way."""
    return any(os.path.exists(os.path.join(project.git_dir, name)) for name in _OPERATION_FILES)


def read_head(project: Project) -> str:
    """Return the commit that is checked out, or nothing before the first."""
    head = _git_file(project.git_dir, "HEAD")
    if not head.startswith("ref: "):
        return head
    branch = head.removeprefix("ref: ")
    if branch == "refs/heads/.invalid":  # the refs are in a reftable, which only git can read
        return project.git.commit_id("HEAD")
    if commit := _git_file(project.common_git_dir, branch):
        return project.git.commit_id("HEAD") if commit.startswith("ref: ") else commit
    packed = _git_file(project.common_git_dir, "packed-refs") + "\n"
    above, found, _ = packed.partition(f" {branch}\n")
    return above.rpartition("\n")[2] if found else ""


def open_bracket(event: Event) -> None:
    """Store HEAD for each project within reach of a command that is about to run."""
    heads = {
        project.root: (read_head(project), concludes_operation(project))
        for project in _within_reach(event)
    }
    if heads:
        text = f"{_command_key(event)} {json.dumps(heads)}"
        event.facts.keep(_SUBJECT, text)


def close_bracket(event: Event) -> list[Bracket]:
    """Return the projects in which the command that has just ended may have committed."""
    key, _, stored = (event.facts.kept(_SUBJECT) or "").partition(" ")
    heads = {}
    if key == _command_key(event):  # else it is of a command that was refused, or still runs
        heads = json.loads(stored)
        event.facts.keep(_SUBJECT, "")
    moved = []
    for root, (head, was_concluding) in heads.items():
        project = Project.at(root)
        if project.git_dir and read_head(project) != head:
            moved.append(Bracket(project, head, was_concluding))
    if _plainly_commits(event):
        # Of the folders that it names, the command may have made the last one itself.
        last = _within_reach(event)[-1:]
        moved += [Bracket(project, None, False) for project in last if project.root not in heads]
    return [bracket for bracket in moved if bracket.project.has_diary()]


def _plainly_commits(event: Event) -> bool:
    """Say whether a command's success proves a commit, as when only `&&` joins its steps."""
    if event.failed or "commit" not in event.command:
        return False
    steps = re.sub(_QUOTED, "_", event.command.strip()).split("&&")
    if any(sign in step for step in steps for sign in ";|&\n"):
        return False
    return any(re.match(_COMMIT_STEP, step) for step in steps)


def _command_key(event: Event) -> str:
    return f"{zlib.crc32(event.command.encode('utf-8', 'replace')):08x}"


def _git_file(folder: str, name: str) -> str:
    return os.fsdecode(files.read_bytes(os.path.join(folder, name)) or b"").strip()


def _within_reach(event: Event) -> list[Project]:
    """Return the projects of the session, the shell, and the folders that a command names."""
    projects = {}
    folders = [event.launch_folder, event.cwd, *_named_folders(event.command, event.cwd)]
    for folder in dict.fromkeys(folders):
        project = find_project(folder)
        if project and project.git_dir:
            projects[project.root] = project
    return list(projects.values())


def _named_folders(command: str, cwd: str) -> list[str]:
    """Guess at the folders after `cd`, `-C` and `=`. A wrong guess costs less than the parser."""
    if "git" not in command and "cd " not in command:
        return []
    folders = [cwd]
    for name in re.findall(_FOLDER, command):
        name = os.path.expanduser(name.strip("\"'").replace("$HOME", "~").replace("$PWD", cwd))
        for start in dict.fromkeys([cwd, folders[-1]]):  # an earlier `cd` may have lasted
            folder = os.path.normpath(os.path.join(start, path_forms.native(name)))
            if os.path.isdir(folder) and folder not in folders:
                folders.append(folder)
    return folders[:_NAMED_FOLDERS]
