"""A repository's index as a command would leave it.

Staging is played by real git on a copy of the index, with new objects in a scratch folder, so
pathspecs and ignore rules mean exactly what they mean to git. The repository is only read,
though git stores the staged folders' trees whenever it has to expand a sparse index.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import NamedTuple

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.gate import rule
from memtoad.gate.bracket import concludes_operation
from memtoad.gate.ignored_diary import has_ignored_update
from memtoad.gate.predict.shell_state import UNKNOWN, UnsureError, Writes
from memtoad.git import Git, GitError
from memtoad.guards import patches
from memtoad.guards.guard import Guard
from memtoad.guards.lines import guards_on
from memtoad.project import Project

# Any other option, such as --patch, --dry-run or --fixup, ends the prediction.
_FLAGS = set(
    """--all --amend --include --only --allow-empty --no-edit --no-verify --signoff --quiet
    --verbose --reset-author --gpg-sign --no-gpg-sign""".split()
)
_WITH_VALUE = {"--message", "--file", "--trailer"}
_LONG_NAMES = {
    "a": "--all",
    "i": "--include",
    "o": "--only",
    "n": "--no-verify",
    "s": "--signoff",
    "q": "--quiet",
    "v": "--verbose",
    "m": "--message",
    "F": "--file",
}
_SHORT_OPTIONS = re.compile(r"-([aionsqv]*)(?:([mF])(.*))?", re.S)

_SECONDS = 4

_VARIABLE = "GIT_CONFIG_PARAMETERS"  # how git hands `-c` on; it outranks every file
# A replay runs no program of the user's. These suffice while git reads only index and objects.
_QUIET = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",
    "core.splitIndex=false",  # it would write beside the real index
    "core.looseCompression=0",  # the objects are thrown away
)


class CommitOptions(NamedTuple):
    """Each option by its long name, with the values that it was given, and the paths."""

    given: dict[str, list[str]]
    paths: list[str]

    def has(self, *names: str) -> bool:
        """Say whether any of these options was given."""
        return any(name in self.given for name in names)


def read_commit_options(argv: list[str]) -> CommitOptions:
    """Read the words after `commit`, or raise `UnsureError`."""
    options = CommitOptions({}, [])
    rest = iter(argv)
    for word in rest:
        if word == "--":
            options.paths.extend(rest)
        elif not word.startswith("-"):
            options.paths.append(word)
        else:
            for option in _long_forms(word):
                name, sign, value = option.partition("=")
                if name not in _FLAGS | _WITH_VALUE:
                    raise UnsureError
                if name in _WITH_VALUE and not sign:
                    value = next(rest, UNKNOWN)
                options.given.setdefault(name, []).append(value)
    return options


def _long_forms(word: str) -> list[str]:
    """Spell `-qmx` out as `--quiet` and `--message=x`."""
    short = _SHORT_OPTIONS.fullmatch(word)
    if not short:
        return [word]
    forms = [_LONG_NAMES[letter] for letter in short[1] + (short[2] or "")]
    if short[3]:
        forms[-1] += f"={short[3]}"
    return forms


class PredictedCommit(NamedTuple):
    """A commit that a command would certainly make."""

    project: Project
    miss: rule.Miss | None  # a waived commit has none
    waived: bool  # by its message or variable, or since it concludes a merge or the like
    guards: list[Guard]  # those that may watch its files
    patches: list[patches.FilePatch]  # empty unless there are such guards


def _copy_index(project: Project, cleanup: ExitStack) -> dict[str, str]:
    """Return the variables under which git works on a copy, which lasts as long as `cleanup`."""
    # These cost half an interpreter start, and a commit of what is staged needs no copy.
    import shutil
    from tempfile import TemporaryDirectory

    cleanup.enter_context(_in_effect(_without_programs(project.git)))
    scratch = cleanup.enter_context(TemporaryDirectory(prefix="memtoad-"))
    index = os.path.join(scratch, "index")
    objects = os.path.join(scratch, "objects")
    real_index = os.path.join(project.git_dir, "index")
    if os.path.exists(real_index):
        shutil.copy2(real_index, index)  # git trusts cached stats by the index's own time
    shared = os.fsencode(os.path.join(project.common_git_dir, "objects"))
    files.write_all({os.path.join(objects, "info", "alternates"): shared + b"\n"}, durable=False)
    return {"GIT_INDEX_FILE": index, "GIT_OBJECT_DIRECTORY": objects}


class DryRun:
    """Git's commands, played in a repository until `cleanup`. A failure raises `GitError`."""

    def __init__(self, project: Project, writes: Writes, cleanup: ExitStack) -> None:
        if os.path.exists(os.path.join(project.git_dir, "index.lock")):
            raise UnsureError  # another git is at work, or the command will fail
        cleanup.enter_context(_in_effect(_QUIET))
        self.project = project
        self._writes = writes
        self._cleanup = cleanup
        self._copy: dict[str, str] = {}  # until it is needed, the real index is read
        self._head = "HEAD"  # or the tree of the command's latest commit
        self._has_committed = False
        self._head_is_behind = False  # most commits are a last step, so their tree can wait
        self._lost_head = False  # a commit of some paths has a tree that no index shows
        self._staged_stale_files = False

    @property
    def _git(self) -> Git:
        """Git for the commands that only read the index and the objects."""
        return Git(self.project.root, self._copy, _SECONDS)

    def _git_on_copy(self, cwd: str) -> Git:
        """Return git for the commands that write, or that read the work tree."""
        if not self._copy:
            self._copy = _copy_index(self.project, self._cleanup)
        git = Git(cwd, self._copy, _SECONDS)
        if self._head_is_behind:
            self._head = git.run("write-tree").strip()
            self._head_is_behind = False
        return git

    def add(self, arguments: list[str], cwd: str) -> bool:
        """Play `git add`, and say whether it succeeds."""
        self._staged_stale_files = self._writes.any()
        code, _, _ = self._git_on_copy(cwd).call("add", *arguments)
        if code > 1 or (code and self._writes.any()):  # 1: it staged all but some ignored paths
            raise UnsureError
        return code == 0

    def remove(self, arguments: list[str], cwd: str) -> None:
        """Play `git rm`."""
        git = self._git_on_copy(cwd)
        git.run("rm", "--dry-run", *arguments)  # without --cached, git refuses more
        git.run("rm", "--cached", *arguments)

    def is_clean(self, staged: bool) -> bool:
        """Answer `git diff --quiet`."""
        if staged and self._lost_head:
            raise UnsureError
        git = self._git_on_copy(self.project.top)
        against = ["--cached"] if staged else []
        if staged and self._has_committed:
            against.append(self._head)
        return not git.run("diff", "--shortstat", "--no-ext-diff", "--no-textconv", *against, "--")

    def commit(self, options: CommitOptions, cwd: str, skipped: bool) -> PredictedCommit:
        """Play `git commit`. A commit that git may refuse is unsure."""
        amend = options.has("--amend")
        if self._lost_head or (amend and (self._has_committed or self._git.commit_id("HEAD^2"))):
            raise UnsureError
        changes = self._stage_commit(options, cwd)
        if not changes and not options.has("--amend", "--allow-empty"):
            raise UnsureError
        waived = skipped or concludes_operation(self.project)
        waived = waived or (amend and rule.is_exempt_commit(self._git, "HEAD"))
        miss = None if waived else self._judge(changes, amend)
        guards = self._guards(changes)
        added = []
        if guards:
            staged = patches.staged(self._git, self._head)
            added = [patch for patch in staged if patch.path in changes]
        self._has_committed = True
        self._head_is_behind = True
        self._lost_head = _is_partial(options)
        return PredictedCommit(self.project, miss, waived, guards, added)

    def _stage_commit(self, options: CommitOptions, cwd: str) -> dict[str, str]:
        """Stage what the commit takes from the work tree, and return its certain changes."""
        paths = options.paths
        if options.has("--all") and (paths or options.has("--include", "--only")):
            raise UnsureError
        if options.has("--include", "--only") and not paths:
            raise UnsureError
        if paths:
            self._git_on_copy(cwd).run("ls-files", "--error-unmatch", "--", *paths)
        if paths or options.has("--all"):
            self.add(["--update", "--", *paths], cwd)
        changes = self._staged_on_head()
        if self._has_conflicts(changes):
            raise UnsureError
        if _is_partial(options):
            listing = ("--cached", "--name-only", "--no-renames", self._head, "--", *paths)
            named = set(self._git_on_copy(cwd).paths("diff-index", *listing))
            changes = {
                name: changes[name] for name in changes if self.project.prefix + name in named
            }
        if self._staged_stale_files:
            stale = [name for name in changes if self._writes.cover(self.project.path(name))]
            for name in stale:
                del changes[name]
        return changes

    def _staged_on_head(self) -> dict[str, str]:
        if self._head_is_behind:  # nothing was staged since the last commit
            return {}
        try:
            return self._git.staged_changes(self._head)
        except GitError:  # asking first whether HEAD exists would cost every commit a call
            if self._has_committed or self._git.commit_id("HEAD"):
                raise
            self._head = self._git.empty_tree()
            return self._git.staged_changes(self._head)

    def _has_conflicts(self, changes: rule.Changes) -> bool:
        if self.project.prefix:  # its changes say nothing of the other folders
            return bool(self._git.run("ls-files", "--unmerged", "--", ":/"))
        return "U" in changes.values()

    def _guards(self, changes: rule.Changes) -> list[Guard]:
        try:
            return guards_on(self.project, changes)
        except MemtoadError:  # the rule holds even so, and the other hooks report it
            return []

    def _judge(self, changes: rule.Changes, amend: bool) -> rule.Miss | None:
        diary = [self.project.diary_path(name) for name in self.project.diary]
        diary += [self.project.path(name) for name in self.project.diary]
        if self._writes.diary or any(map(self._writes.cover, diary)):
            return None
        if amend:
            parent = self._git.commit_id("HEAD^") or self._git.empty_tree()
            whole = self._git.staged_changes(parent)
            changes = rule.brought_in(self.project, whole, changes)
        miss = rule.judge(self.project, changes)
        if miss is None or self._has_committed:  # an earlier commit used an ignored update up
            return miss
        return None if has_ignored_update(self.project, amending=amend) else miss


def _is_partial(options: CommitOptions) -> bool:
    """Say whether a commit takes its paths alone, and leaves the rest of the index staged."""
    return bool(options.paths) and not options.has("--include")


def _without_programs(git: Git) -> list[str]:
    """Return the settings that turn off the filters and hooks which the config names."""
    settings = []
    for key in git.paths("config", "--name-only", "--get-regexp", r"^(hook|filter)\..*\."):
        section = key.rpartition(".")[0]
        if key.startswith("hook."):
            settings.append(f"{section}.enabled=false")
        else:  # git fails on a file that needs this filter, and so the prediction ends
            settings += [f"{section}.clean=", f"{section}.process=", f"{section}.required=true"]
    return settings


@contextlib.contextmanager
def _in_effect(settings: Iterable[str]) -> Iterator[None]:
    """Set the environment, so that these hold for every git that any module starts meanwhile."""
    quoted = ["'" + setting.replace("'", r"'\''") + "'" for setting in settings]
    before = os.environ.get(_VARIABLE, "")
    os.environ[_VARIABLE] = " ".join([before, *quoted]).strip()
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before
        if not before:
            del os.environ[_VARIABLE]
