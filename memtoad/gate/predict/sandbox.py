"""A repository's index as a command would leave it.

Staging is played by real git on a copy of the index, with new objects in a scratch folder, so
pathspecs and ignore rules mean exactly what they mean to git. The repository is only read.
"""

from __future__ import annotations

import os
import shutil
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from memtoad import files
from memtoad.gate import amending, exemptions, rule
from memtoad.gate.predict.commit import PredictedCommit
from memtoad.gate.predict.commit_options import CommitOptions
from memtoad.gate.predict.quiet_git import quiet_git
from memtoad.gate.predict.shell_state import Writes
from memtoad.gate.predict.unsure import UnsureError
from memtoad.gate.reflog import read_reflog
from memtoad.gate.unseen import unseen_updates
from memtoad.git import Git
from memtoad.guards import patches
from memtoad.project import DIARY_FILES, Project

_SECONDS = 4


def open_sandbox(project: Project, writes: Writes, cleanup: ExitStack) -> Sandbox:
    """Copy a project's index. The copy lasts as long as `cleanup`."""
    real_index = os.path.join(project.git_dir, "index")
    if os.path.exists(real_index + ".lock"):
        raise UnsureError  # another git is at work, or the command will fail
    cleanup.enter_context(quiet_git(project.git))
    scratch = cleanup.enter_context(TemporaryDirectory(prefix="memtoad-"))
    index = os.path.join(scratch, "index")
    objects = os.path.join(scratch, "objects")
    if os.path.exists(real_index):
        shutil.copy2(real_index, index)  # git trusts cached stats by the index's own time
    shared = os.fsencode(os.path.join(project.common_git_dir, "objects"))
    files.write_all({os.path.join(objects, "info", "alternates"): shared + b"\n"}, durable=False)
    return Sandbox(project, writes, {"GIT_INDEX_FILE": index, "GIT_OBJECT_DIRECTORY": objects})


class Sandbox:
    """Git's commands on the copy. One that fails outright raises `GitError`."""

    def __init__(self, project: Project, writes: Writes, env: dict[str, str]) -> None:
        self.project = project
        self._writes = writes
        self._env = env
        self._git = Git(project.root, env, _SECONDS)
        self._committed_tree = ""  # of the command's latest commit
        self._lost_head = False  # a commit of some paths has a tree that no index shows
        self._staged_stale_files = False

    def add(self, arguments: list[str], cwd: str) -> bool:
        """Play `git add`, and say whether it succeeds."""
        self._staged_stale_files = self._writes.any()
        code, _, _ = Git(cwd, self._env, _SECONDS).call("add", *arguments)
        if code > 1 or (code and self._writes.any()):  # 1: it staged all but some ignored paths
            raise UnsureError
        return code == 0

    def remove(self, arguments: list[str], cwd: str) -> None:
        """Play `git rm`."""
        git = Git(cwd, self._env, _SECONDS)
        git.run("rm", "--dry-run", *arguments)  # without --cached, git refuses more
        git.run("rm", "--cached", *arguments)

    def is_clean(self, staged: bool) -> bool:
        """Answer `git diff --quiet`."""
        against = ["--cached", self._head()] if staged else []
        git = Git(self.project.top, self._env, _SECONDS)
        return not git.run("diff", "--shortstat", "--no-ext-diff", "--no-textconv", *against, "--")

    def commit(
        self, options: CommitOptions, cwd: str, skipped: bool, with_patches: bool
    ) -> PredictedCommit:
        """Play `git commit`. A commit that git may refuse is unsure."""
        amend = options.has("--amend")
        if amend and (self._committed_tree or self._git.commit_id("HEAD^2")):
            raise UnsureError
        head = self._head()
        changes = self._stage_commit(options, cwd, head)
        if not changes and not options.has("--amend", "--allow-empty"):
            raise UnsureError
        waived = skipped or exemptions.concludes_operation(self.project)
        waived = waived or (amend and exemptions.is_exempt_commit(self._git, "HEAD"))
        miss = None if waived else self._judge(changes, amend)
        added = []
        if with_patches:
            added = [patch for patch in patches.staged(self._git, head) if patch.path in changes]
        self._committed_tree = self._git.run("write-tree").strip()
        self._lost_head = _is_partial(options)
        return PredictedCommit(self.project, miss, waived, added)

    def _head(self) -> str:
        if self._lost_head:
            raise UnsureError
        return self._committed_tree or self._git.commit_id("HEAD") or self._git.empty_tree()

    def _stage_commit(self, options: CommitOptions, cwd: str, head: str) -> dict[str, str]:
        """Stage what the commit takes from the work tree, and return its certain changes."""
        git = Git(cwd, self._env, _SECONDS)
        paths = options.paths
        if options.has("--all") and (paths or options.has("--include", "--only")):
            raise UnsureError
        if options.has("--include", "--only") and not paths:
            raise UnsureError
        if paths:
            git.run("ls-files", "--error-unmatch", "--", *paths)
        if paths or options.has("--all"):
            self.add(["--update", "--", *paths], cwd)
        changes = self._staged(head)
        if _is_partial(options):
            listing = ("--cached", "--name-only", "--no-renames", head, "--", *paths)
            named = set(git.paths("diff-index", *listing))
            changes = {
                name: changes[name] for name in changes if self.project.prefix + name in named
            }
        if self._staged_stale_files:
            stale = [name for name in changes if self._writes.cover(self.project.path(name))]
            for name in stale:
                del changes[name]
        return changes

    def _staged(self, parent: str) -> dict[str, str]:
        options = ("--cached", "--ita-invisible-in-index")
        return self._git.changes("diff-index", *options, parent, "--")

    def _judge(self, changes: rule.Changes, amend: bool) -> rule.Miss | None:
        diary = [self.project.diary_path(name) for name in DIARY_FILES]
        diary += [self.project.path(name) for name in DIARY_FILES]
        if self._writes.diary or any(map(self._writes.cover, diary)):
            return None
        if amend:
            whole = self._staged(self._git.commit_id("HEAD^") or self._git.empty_tree())
            changes = amending.brought_in(whole, changes)
        miss = rule.judge(self.project, changes)
        if miss is None or self._committed_tree:  # an earlier commit used an ignored update up
            return miss
        since = read_reflog(self.project).update_needed_since(amending=amend)
        return None if unseen_updates(self.project, since) else miss


def _is_partial(options: CommitOptions) -> bool:
    """Say whether a commit takes its paths alone, and leaves the rest of the index staged."""
    return bool(options.paths) and not options.has("--include")
