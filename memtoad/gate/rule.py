"""The rule itself: a commit with code needs a diary update."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from memtoad.config import Config
from memtoad.hosts import table
from memtoad.project import CONFIG, DiaryFiles, Project
from memtoad.text import globs

Changes = Mapping[str, str]  # from a path in the project to git's letter for it: A, M, D or T

# A message has to stay short, however large the commit is.
_NAMED_FILES = 3
_NAME_LENGTH = 80


class Miss(NamedTuple):
    """A commit that has `code` and no diary update."""

    project: Project
    code: list[str]

    def describe(self) -> str:
        """Finish a sentence that begins "This commit"."""
        names = ", ".join(_printable(path) for path in self.code[:_NAMED_FILES])
        if len(self.code) > _NAMED_FILES:
            names += f" and {len(self.code) - _NAMED_FILES} more"
        return f"changes code ({names}) with no diary update"


def judge(project: Project, changes: Changes, names: DiaryFiles | None = None) -> Miss | None:
    """Apply the rule to what a commit holds. An ignored diary file can still excuse a miss.

    `names` are the diary's in that commit, if they may be other than today's.
    """
    if any(name in changes and changes[name] != "D" for name in names or project.diary):
        return None
    code = code_in(project, changes)
    if not code:
        return None
    return Miss(project, code)


def code_in(project: Project, changes: Changes) -> list[str]:
    """Return the changed paths that are not documentation."""
    code = [path for path in changes if not _is_documentation(path, project.config)]
    if CONFIG in changes and ".mcp.json" in code:  # a changed answer adds or removes our server
        code.remove(".mcp.json")
    return code


def _is_documentation(path: str, config: Config) -> bool:
    name = path.rpartition("/")[2]
    if name.lower().endswith(".md") or name in (".gitignore", ".gitattributes"):
        return True
    if path.startswith(".claude/") or path == config.answers_file:
        return True
    # Like `.claude/settings.json`, these are written by an install or an update.
    if path.startswith(".") and any(path == host.hook_file for host in table.every()):
        return True
    return globs.covers(config.extra_docs, path)


def _printable(path: str) -> str:
    if not path.isprintable():
        path = ascii(path)
    return path[-_NAME_LENGTH:]
