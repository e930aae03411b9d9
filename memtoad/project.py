"""Where a project is, how it is configured, and where its derived files live."""

from __future__ import annotations

import os

from memtoad import files
from memtoad.errors import MemtoadError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memtoad.git import Git

SESSION = "diary/session_context.md"
DECISIONS = "diary/architectural_decisions.md"
LESSONS = "diary/lessons_learned.md"
DIARY_FILES = (SESSION, DECISIONS, LESSONS)
ENTRY_FILES = {"decision": DECISIONS, "lesson": LESSONS}
ENGINE = ".claude/memtoad"
RENDERED = f"{ENGINE}/rendered"
CONFIG = f"{ENGINE}/config.json"


class Config:
    """The questionnaire's answers as Copier rendered them, or defaults for a bare diary."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.installed = bool(values)
        self.answers_file: str = values.get("answers_file", ".copier-answers.yml")
        self.gitignore_mode: str = values.get("gitignore_mode", "hybrid")
        self.components: list[str] = values.get("components", [])
        self.commit_gate: str = values.get("commit_gate", "deny")
        self.extra_docs: list[str] = values.get("extra_docs", [])
        self.recall: str = values.get("recall", "full")
        self.delivery: str = values.get("delivery", "project")
        self.git_hook: bool = values.get("git_hook", False)
        self.checkpoint_reminder: bool = values.get("checkpoint_reminder", False)
        self.mcp_server: bool = values.get("mcp_server", False)
        self.agents_md: bool = values.get("agents_md", False)
        self.kept_skills: list[str] = values.get("kept_skills", [])
        self.shipped: list[str] = values.get("shipped", [])
        self.checksums: dict[str, str] = values.get("checksums", {})


class Project:
    """A folder with a diary, or with Memtoad installed."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self.top, self.git_dir = find_repository(self.root) or ("", "")
        self._config: Config | None = None

    def path(self, name: str) -> str:
        """Return the absolute form of a name like `diary/lessons_learned.md`."""
        return os.path.normpath(os.path.join(self.root, name))

    def relative(self, path: str) -> str | None:
        """Return the project's name for an absolute path, or None when it lies outside."""
        for form in (os.path.normpath(path), os.path.realpath(path)):
            if (form + os.sep).startswith(os.path.join(self.root, "")):
                return form[len(self.root) :].strip(os.sep).replace(os.sep, "/")
        return None

    def has_diary(self) -> bool:
        """Say whether any of the three files exists."""
        return _has_any(self.root, DIARY_FILES)

    @property
    def config(self) -> Config:
        """The configuration, read on first use."""
        if self._config is None:
            values = files.read_state(self.path(CONFIG))
            if not values and os.path.exists(self.path(CONFIG)):
                raise MemtoadError(
                    "bad_config",
                    f"{CONFIG} is damaged. Restore it from git, or run `copier recopy --trust`.",
                )
            self._config = Config(values)
        return self._config

    @property
    def git(self) -> Git:
        """Git, run in the project's root."""
        from memtoad.git import Git

        return Git(self.root)

    @property
    def prefix(self) -> str:
        """The project's folder within its repository: empty, or ending in a slash."""
        inside = self.root[len(self.top) :].strip(os.sep).replace(os.sep, "/")
        return f"{inside}/" if self.top and inside else ""

    @property
    def common_git_dir(self) -> str:
        """The git folder that all work trees of the repository share."""
        pointer = files.read_bytes(os.path.join(self.git_dir, "commondir")) or b""
        return os.path.normpath(os.path.join(self.git_dir, os.fsdecode(pointer).strip()))

    def clone_path(self, name: str) -> str:
        """Return a path for state that belongs to this checkout and is never committed."""
        if not self.git_dir:
            return self.cache_path(name)
        return os.path.join(self.git_dir, "memtoad", self.prefix.replace("/", "%"), name)

    def cache_path(self, name: str) -> str:
        """Return a path for something derived, which may be deleted at any time."""
        import zlib

        key = zlib.crc32(os.fsencode(self.root))
        return os.path.join(cache_home(), f"{os.path.basename(self.root)[:40]}-{key:08x}", name)

    @property
    def command(self) -> str:
        """How someone in the project's root runs Memtoad."""
        return f"python3 {ENGINE}" if _has_any(self.root, (f"{ENGINE}/__main__.py",)) else "memtoad"


def cache_home() -> str:
    """Return the folder of all of this user's Memtoad caches."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
    return os.path.join(base, "memtoad")


def find_repository(start: str) -> tuple[str, str] | None:
    """Return the work tree's top and its git folder. Hooks cannot afford to ask git."""
    for folder in _upwards(start):
        entry = os.path.join(folder, ".git")
        if os.path.isdir(entry):
            return folder, entry
        if os.path.isfile(entry):
            target = os.fsdecode(files.read_bytes(entry) or b"").removeprefix("gitdir:").strip()
            return folder, os.path.normpath(os.path.join(folder, target))
    return None


def find_project(start: str) -> Project | None:
    """Return the nearest project at or above `start`, without leaving its repository."""
    for folder in _upwards(os.path.realpath(start)):
        if _has_any(folder, (*DIARY_FILES, CONFIG)):
            return Project(folder)
        if os.path.exists(os.path.join(folder, ".git")):
            break
    return None


def current_project() -> Project:
    """Return the project that a command was started in."""
    project = find_project(os.getcwd())
    if project is None:
        raise MemtoadError(
            "no_diary",
            f"There is no diary in {os.getcwd()} or above it. "
            "Set one up with /bootstrap in Claude Code, or with `memtoad init .`.",
        )
    return project


def _has_any(folder: str, names: tuple[str, ...]) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in names)


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder
