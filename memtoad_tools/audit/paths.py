"""Paths that an instruction file cites and the project no longer has."""

import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from memtoad.diary.lint import KnownPaths
from memtoad.project import Project
from memtoad_tools.audit.instructions import Passage, imports_in

_LINK = re.compile(r"\]\((?:<([^>\n]+)>|([^()\s]+))[^()\n]*\)")
_WORD = re.compile(r"[^\s`\"'(),;=|]+")
_PATH = re.compile(r"(?:\.{1,2}/)*\.?\w[\w.@\[\]-]*(?:/[\w.@\[\]-]+)*/?")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|app|co)/")
_FILE_NAME = re.compile(
    r"(?![A-Z]\w*\.js$).*\w\.(?:py|[cm]?[jt]sx?|go|rb|java|rs|cs|cpp|swift|kt|sh|md|toml|ya?ml)"
)
_STAND_IN = re.compile(r"(?i)\bpath/to\b|\b(?:foo|bar|xxx+|yyyy|nnn+)\b|\.\.\.")


def dead_paths(project: Project, passages: list[Passage]) -> list[tuple[str, int, str]]:
    """Return the file, line and path of each. What git ignores may just not be built yet."""
    known = KnownPaths(project)
    dead: dict[tuple[str, int, str], str] = {}
    for passage in passages:
        folder = posixpath.dirname(passage.file)
        for offset, path, exact in cited(passage.text):
            beside = posixpath.normpath(posixpath.join(folder, path)) + "/" * path.endswith("/")
            if beside.startswith("../") or os.path.lexists(project.path(beside)):
                continue
            if not exact:
                path = path.removeprefix("./")
                if path in known or not _is_surely_a_path(path, folder, project):
                    continue
            dead[passage.file, passage.line_at(offset), path] = beside
    ignored = set(project.git.ignored(list(dead.values()))) if dead and project.git_dir else set()
    return [place for place, name in dead.items() if name not in ignored]


def cited(text: str) -> Iterator[tuple[int, str, bool]]:
    """Yield the offset of each likely path, the path, and whether it is relative to the file."""
    for found in _LINK.finditer(text):
        target = unquote(re.split("[#?]", found[1] or found[2])[0])
        if target and target.isprintable() and not re.match(r"[/~]|\w+:", target):
            yield found.start(), target, True
    for found in imports_in(text):
        if re.search(r"\.(?:md|txt|json)$", found[1]) and not found[1].startswith("/"):
            yield found.start(), found[1], True
    prose = re.sub(rf"\[[^\[\]\n]*{_LINK.pattern}", lambda link: " " * len(link[0]), text)
    for found in _WORD.finditer(prose):
        word = re.sub(r"(?:::\w.*|[:#]L?\d.*)$", "", found[0].rstrip(".:!?").removeprefix("**"))
        word = re.sub(r"(?<=/)[^/]*[*{<].*", "", word) if "/*" in word else word.rstrip("*")
        quoted = (
            prose[found.start() - 1 : found.start()] == "`" == prose[found.end() : found.end() + 1]
        )
        if _PATH.fullmatch(word) and not _HOST.match(word) and not _STAND_IN.search(word):
            inner = "/" in word.rstrip("/")
            if inner or (quoted and (word.endswith("/") or _FILE_NAME.fullmatch(word))):
                yield found.start(), word, False


def _is_surely_a_path(path: str, folder: str, project: Project) -> bool:
    """`and/or`, `origin/main` and `text/html` have a slash too."""
    first = path.partition("/")[0]
    if any(os.path.isdir(project.path(posixpath.join(base, first))) for base in ("", folder)):
        return True
    has_extension = re.search(r"[^/]\.[a-z]\w{0,5}$", path) and "." not in first[1:]
    return path.endswith("/") or first == path or bool(has_extension)
