"""A repository's index and HEAD as a command would leave them.

Staging is played by real git on a copy of the index, with new objects in a scratch folder, so
pathspecs and ignore rules mean exactly what they mean to git. The repository is only read.
"""

from __future__ import annotations

import os
import shutil
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memtoad import files
from memtoad.gate import exemptions, rule
from memtoad.gate.predict.commit import PredictedCommit
from memtoad.gate.predict.git_options import Options
from memtoad.gate.predict.unsure import UnsureError
from memtoad.gate.reflog import read_reflog
from memtoad.gate.unseen import unseen_updates
from memtoad.git import Git, GitError
from memtoad.guards import patches
from memtoad.project import DIARY_FILES, Project

_SECONDS = 4
_QUIET = ("core.hooksPath=" + os.devnull, "core.splitIndex=false", "core.looseCompression=0")
# `commit-tree` needs an identity, and the user may have none yet.
_AUTHOR = dict.fromkeys(
    ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"), "memtoad"
)


class Doubt(NamedTuple):
    """Changes at or under `path` may be gone by the time they are staged."""

    path: str
    only_new: bool  # tracked files are safe

    def touches(self, path: str, status: str) -> bool:
        """Say whether a change is in doubt."""
        if self.only_new and status != "A":
            return False
        return os.path.join(path, "").startswith(os.path.join(self.path, ""))


class Sandbox:
    """`verdicts` has one item per commit made so far."""

    def __init__(self, project: Project, cleanup: ExitStack, doubts: list[Doubt]) -> None:
        self.project = project
        self.verdicts: list[PredictedCommit] = []
        self._cleanup = cleanup
        self._doubts = doubts
        self._doubts_staged = 0
        self._env: dict[str, str] = {}
        self._scratch = ""
        self._head = "HEAD"
        self._rewound = False
        self._switched = False
        self._unwritten: tuple[str, str] | None = None
        self._index_edits = ""

    def add(self, flags: list[str], paths: list[str], cwd: str) -> bool:
        """Play `git add`."""
        self._doubts_staged = len(self._doubts)
        worked = self._change(cwd, "add", *flags, "--", *paths)
        if self._index_edits:  # the work tree does not show an earlier `git rm` or `git mv` yet
            self._edit_index("")
        return worked

    def remove(self, options: Options, cwd: str) -> bool:
        """Play `git rm`."""
        entries = self._entries(options.everything, cwd)
        flags = ["-r" if flag == "--recursive" else flag for flag in options.flags()]
        worked = self._change(cwd, "rm", "--cached", *flags, "--", *options.everything)
        if worked and not options.has("cached"):
            self._index_edits += "".join(_removal(*entry) for entry in entries)
        return worked

    def move(self, paths: list[str], cwd: str) -> bool:
        """Play `git mv`."""
        edits = ""
        for source in paths[:-1]:
            old = self._index_name(os.path.join(cwd, source))
            target = os.path.join(cwd, paths[-1])
            if os.path.isdir(target) or target.endswith("/"):
                target = os.path.join(target, os.path.basename(old))
            new = self._index_name(target)
            for info, name in self._entries([f":(literal){source}"], cwd):
                edits += f"{_removal(info, name)}{info}\t{new}{name[len(old) :]}\0"
        if edits:
            self._edit_index(edits)
        return bool(edits)

    def reset(self, options: Options, cwd: str) -> bool:
        """Play `git reset`, soft or mixed."""
        operands = options.operands
        commit = self._resolve(operands[0]) if operands else ""
        if commit:
            operands = operands[1:]
        paths = operands + options.paths
        if commit and not paths and commit != self._resolve("HEAD"):
            self._head = commit
            self._rewound = True
            self.verdicts = []
        return options.has("soft") or self.unstage(commit or "HEAD", paths or [":/"], cwd)

    def unstage(self, revision: str, paths: list[str], cwd: str) -> bool:
        """Set paths in the index to what a commit has. With paths, reset moves no branch."""
        if not paths:
            return False
        self._index_edits = ""
        commit = self._resolve(revision)
        return self._change(cwd, "reset", "-q", *([commit] if commit else []), "--", *paths)

    def switch(self, operands: list[str]) -> bool:
        """Play a change of branch, which carries uncommitted changes along."""
        commit = self._resolve(operands[0]) if len(operands) == 1 and not self.verdicts else ""
        git = self.project.git
        is_private = self.project.ignored_diary_files == DIARY_FILES
        if not commit or not (
            is_private or git.paths("ls-tree", commit, *DIARY_FILES) or git.ignored(["diary/"])
        ):
            raise UnsureError
        self._switched = True
        return True

    def is_clean(self, options: Options, cwd: str) -> bool:
        """Answer `git diff --quiet`."""
        self._own_index()  # porcelain diff may refresh the index that it reads
        against = ["--cached", self._resolve("HEAD")] if options.has("cached", "staged") else []
        argv = filter(None, ("diff", "--quiet", "--no-ext-diff", *against, "--", *options.paths))
        return self._change(cwd, *argv)

    def commit(self, options: Options, cwd: str, skipped: bool, with_patches: bool) -> bool | None:
        """Judge a commit, and return whether git would make it."""
        amend = options.has("amend")
        paths = options.everything
        if amend and self._switched:
            raise UnsureError
        self._write_commit()
        if options.has("all") and paths:
            return False
        if (options.has("all") or paths) and not self.add(["--update"], paths, cwd):
            raise UnsureError
        reword = options.given.get("fixup", "").startswith("reword:")
        partial = (paths and not options.has("include")) or options.has("only") or reword
        index = self._partial_index(paths, cwd) if partial else ""
        if amend and self._resolve("HEAD^2"):
            raise UnsureError  # it stays a merge
        parent = self._resolve("HEAD^") if amend else self._head
        changes = self._staged(parent, index)
        if not changes and not amend and not options.has("allow-empty"):
            return None if self.project.prefix else False  # changes outside the project are unseen
        if amend and self.verdicts:
            self.verdicts.pop()
        exempt = skipped or exemptions.concludes_operation(self.project)
        miss = None if exempt else self._judge(changes, amend)
        added = []
        if with_patches and not self._doubts:
            git = self._git(self.project.root, index)
            added = patches.staged(git, git.commit_id(self._head) or git.empty_tree())
        self.verdicts.append(PredictedCommit(self.project, miss, exempt, added))
        self._unwritten = parent, index
        return True

    def _judge(self, changes: dict[str, str], amend: bool) -> rule.Miss | None:
        doubts = self._doubts[: self._doubts_staged]
        certain = {}
        for name, status in changes.items():
            in_doubt = any(doubt.touches(self.project.path(name), status) for doubt in doubts)
            if name in DIARY_FILES or not in_doubt:
                certain[name] = status
        miss = rule.judge(self.project, certain)
        if miss is None or self.verdicts:  # an earlier commit of this command used the update up
            return miss
        if amend and exemptions.is_exempt_commit(self._git(self.project.top), self._head):
            return None
        log = read_reflog(self.project)
        if self._rewound:
            since = log.time_of(self._head)
        else:
            since = log.update_needed_since(amending=amend)
        return None if unseen_updates(self.project, since) else miss

    def _staged(self, parent: str, index: str) -> dict[str, str]:
        git = self._git(self.project.root, index)
        options = ("diff-index", "--cached", "--ita-invisible-in-index")
        try:
            changes = git.changes(*options, parent or git.empty_tree(), "--")
        except GitError:
            if self._resolve("HEAD"):
                raise
            changes = git.changes(*options, git.empty_tree(), "--")
        if "U" in changes.values():
            raise UnsureError
        return changes

    def _partial_index(self, paths: list[str], cwd: str) -> str:
        """Build the index of `git commit PATH`: HEAD, plus those paths."""
        self._own_index()
        index = os.path.join(self._scratch, "partial")
        head = self._resolve("HEAD")
        git = self._git(cwd, index)
        git.run(*_quietly("read-tree", head or "--empty"))
        if paths:
            listed = git.paths("ls-files", "--stage", "--full-name", "--", *paths)
            edits = "".join(_removal(*line.split("\t", 1)) for line in listed)
            edits += "".join(f"{info}\t{name}\0" for info, name in self._entries(paths, cwd))
            top = self._git(self.project.top, index)
            top.run(*_quietly("update-index", "-z", "--index-info"), stdin=edits)
        return index

    def _write_commit(self) -> None:
        """Make the last commit real in the scratch folder. Most commands never need that."""
        if self._unwritten is None:
            return
        parent, index = self._unwritten
        self._unwritten = None
        self._own_index()
        git = self._git(self.project.top, index)
        tree = git.run(*_quietly("write-tree")).strip()
        parents = ["-p", parent] if parent and git.commit_id(parent) else []
        self._head = git.run("commit-tree", "--no-gpg-sign", *parents, "-m", "x", tree).strip()

    def _resolve(self, revision: str) -> str:
        self._write_commit()
        for name in ("HEAD", "@"):
            if revision == name or revision.startswith((name + "~", name + "^")):
                revision = self._head + revision[len(name) :]
        return self._git(self.project.top).commit_id(revision)

    def _index_name(self, path: str) -> str:
        return os.path.relpath(path, self.project.top).replace(os.sep, "/")

    def _entries(self, paths: list[str], cwd: str) -> list[list[str]]:
        lines = self._git(cwd).paths("ls-files", "--stage", "--full-name", "--", *paths)
        return [line.split("\t", 1) for line in lines]  # `MODE HASH STAGE`, and the name

    def _edit_index(self, edits: str) -> None:
        self._write_commit()
        self._own_index()
        self._index_edits += edits
        git = self._git(self.project.top)
        git.run(*_quietly("update-index", "-z", "--index-info"), stdin=self._index_edits)

    def _change(self, cwd: str, *args: str) -> bool:
        self._write_commit()
        self._own_index()
        return self._git(cwd).call(*_quietly(*args))[0] == 0

    def _own_index(self) -> None:
        if self._scratch:
            return
        self._scratch = self._cleanup.enter_context(TemporaryDirectory(prefix="memtoad-"))
        index, objects = (os.path.join(self._scratch, name) for name in ("index", "objects"))
        real = os.path.join(self.project.git_dir, "index")
        if os.path.exists(real):
            shutil.copy2(real, index)  # git trusts cached stats by the index's own time
        alternates = os.path.join(objects, "info", "alternates")
        shared = os.path.join(self.project.common_git_dir, "objects")
        files.write_all({alternates: os.fsencode(shared) + b"\n"}, durable=False)
        self._env = {"GIT_INDEX_FILE": index, "GIT_OBJECT_DIRECTORY": objects, **_AUTHOR}

    def _git(self, cwd: str, index: str = "") -> Git:
        return Git(cwd, {**self._env, "GIT_INDEX_FILE": index} if index else self._env, _SECONDS)


def _quietly(*args: str) -> list[str]:
    """Keep git from running the user's hooks or writing beside the real index."""
    options = []
    for setting in _QUIET:
        options += ["-c", setting]
    return [*options, *args]


def _removal(info: str, name: str) -> str:
    """To `update-index`, an entry with mode 0 is one to remove."""
    return f"0 {info.split()[1]} 0\t{name}\0"
