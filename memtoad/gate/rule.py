"""The rule itself: a commit with code needs a diary update."""

from __future__ import annotations

import os

from memtoad import files
from memtoad.config import Config
from memtoad.project import CONFIG, DIARY_FILES, RENDERED, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from memtoad.git import Git

SKIP_VARIABLE = "MEMTOAD_SKIP"
SKIP_PHRASE = "[skip diary]"
_OPERATIONS = "MERGE_HEAD SQUASH_MSG CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply"
_OWN_COMMITS = ("commit:", "commit (initial):", "commit (amend):")
_LOG_LENGTH = 1000


class Miss:
    """A commit that has `code` and no diary update."""

    def __init__(self, project: Project, code: list[str]) -> None:
        self.project = project
        self.code = code

    def __str__(self) -> str:
        names = [name if name.isprintable() else ascii(name) for name in self.code[:3]]
        more = f" and {len(self.code) - 3} more" if len(self.code) > 3 else ""
        return (
            f"changes code ({', '.join(name[-80:] for name in names)}{more}) with no diary update"
        )


def _is_documentation(path: str, config: Config) -> bool:
    """Say whether a path, seen from the project's root, needs no diary update."""
    name = path.rpartition("/")[2]
    if name.lower().endswith(".md") or name in (".gitignore", ".gitattributes"):
        return True
    if path.startswith(("diary/", ".claude/")) or path == config.answers_file:
        return True
    if not config.extra_docs:
        return False
    from memtoad.text import globs

    return globs.covers(config.extra_docs, path)


def code_in(project: Project, changes: Mapping[str, str]) -> list[str]:
    """Return the changed paths that are not documentation."""
    ours = (".mcp.json",) if CONFIG in changes else ()  # a changed answer can add or remove it
    return [p for p in changes if p not in ours and not _is_documentation(p, project.config)]


def judge(project: Project, changes: Mapping[str, str]) -> Miss | None:
    """Apply the rule to what a commit holds. An ignored diary file can still excuse a miss."""
    if any(changes.get(name, "D") != "D" for name in DIARY_FILES):
        return None
    code = code_in(project, changes)
    return Miss(project, code) if code else None


def is_skipped(variables: Mapping[str, str], message: str) -> bool:
    """Say whether the user waived the rule for this commit."""
    value = variables.get(SKIP_VARIABLE) or os.environ.get(SKIP_VARIABLE, "")
    return value not in ("", "0") or SKIP_PHRASE in message.lower()


def is_exempt(message: str) -> bool:
    """Say whether a commit's message waives the rule, or shows that git only replayed changes."""
    signs = ("\nThis reverts commit ", "\n(cherry picked from commit ", "Squashed commit of the")
    return is_skipped({}, message) or any(sign in message for sign in signs)


def is_waived(git: Git, commit: str) -> bool:
    """Say whether an existing commit `is_exempt`."""
    return is_exempt(git.ask("log", "-1", "--no-show-signature", "--format=%B", commit))


def concludes_operation(project: Project) -> bool:
    """Say whether a merge, rebase, cherry-pick or revert is under way."""
    return any(os.path.exists(os.path.join(project.git_dir, n)) for n in _OPERATIONS.split())


def unseen_files(project: Project, names: list[str]) -> list[str]:
    """Return the diary files that no commit shows: ignored ones, and those behind a symlink."""
    linked = [name for name in names if os.path.realpath(project.path(name)) != project.path(name)]
    others = [name for name in names if name not in linked]
    return linked + (project.git.ignored(others) if others else [])


def ignored_update(project: Project, since: float, until: float = float("inf")) -> list[str]:
    """Return the unseen diary files that were written between two times."""
    written = []
    for name in DIARY_FILES:
        path = project.path(name)
        if os.path.exists(path) and since <= os.stat(path).st_mtime <= until:
            starter = project.path(f"{RENDERED}/{os.path.basename(name)}")
            # Installing a starter is not an update.
            if os.path.getsize(path) > 4096 or _words(path) != _words(starter):
                written.append(name)
    return unseen_files(project, written)


def _words(path: str) -> list[bytes]:
    return (files.read_bytes(path) or b"").split()


def _is_commit(action: str) -> bool:
    merged = action.startswith("merge ") and ": Merge made by" in action
    return merged or (action.startswith(("commit", "revert:", "cherry-pick:")))


def _undone(rows: list[tuple[str, int, str]]) -> set[str]:
    """Return the commits that a reset took back, since their update is free to serve again."""
    undone: set[str] = set()
    passed: list[str] = []
    target = ""
    for commit, _, action in rows:
        if commit == target:
            undone.update(passed)
            target = ""
        if action.startswith("reset:") and not target:
            target, passed = commit, []
        elif action.startswith("commit"):
            passed.append(commit)
        else:
            target = ""
    return undone - {rows[0][0]} if rows else undone


class CommitLog:
    """The commits made in this checkout, newest first, from the reflog. A pull is not one."""

    def __init__(self, project: Project) -> None:
        self._project = project
        options = ("--no-show-signature", "--date=unix", f"-n{_LOG_LENGTH}")
        lines = project.git.paths("log", "-g", *options, "--format=%H %gd %gs", "HEAD", "--")
        rows = [line.split(" ", 2) for line in lines]
        if not rows:  # the reflog is switched off
            lines = project.git.paths("log", *options, "--format=%H %ct commit:", "HEAD", "--")
            rows = [line.split(" ", 2) for line in lines]
        stamped = [(commit, int(at.strip("HEAD@{}")), action) for commit, at, action in rows]
        self._start = stamped[-1][1] if stamped else 0
        self.rows = [row for row in stamped if _is_commit(row[2])]
        self._undone = _undone(stamped)

    def is_amend(self, index: int) -> bool:
        """Say whether a row rewrote the commit before it."""
        return self.rows[index][2].startswith("commit (amend)")

    def is_gated(self, index: int) -> bool:
        """Say whether a row is an ordinary commit, and not the end of a merge or cherry-pick."""
        return self.rows[index][2].startswith(_OWN_COMMITS)

    def time_before(self, index: int, *, amending: bool = False) -> float:
        """Return the time of the latest commit from row `index` on; for an amend, of the prior."""
        rows = [
            row
            for row in range(index, len(self.rows))
            if self.is_gated(row) and self.rows[row][0] not in self._undone
        ]
        if amending:
            original = next((n for n, row in enumerate(rows) if not self.is_amend(row)), len(rows))
            rows = rows[original + 1 :]
        return self.time_at(rows[0]) if rows else self._start * (not amending)

    def time_of(self, commit: str) -> float:
        """Return when a commit was made here, or 0 when it came from elsewhere."""
        return next((self.time_at(i) for i, row in enumerate(self.rows) if row[0] == commit), 0)

    def time_at(self, index: int) -> float:
        """Return a row's time. The reflog has whole seconds, so the commit's file adds the rest."""
        commit, second, _ = self.rows[index]
        path = os.path.join(self._project.common_git_dir, "objects", commit[:2], commit[2:])
        exact = os.stat(path).st_mtime if os.path.exists(path) else second
        return exact if abs(exact - second) < 2 else second
