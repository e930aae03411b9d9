"""Paths that an instruction file cites and the project no longer has."""

import mimetypes
import os
import posixpath
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from memtoad.diary.stale.paths import KnownPaths
from memtoad.findings import Finding
from memtoad.project import Project
from memtoad.text.absence import without_absences
from memtoad.text.markdown import LIST_MARKER
from memtoad_tools.audit.instructions import Passage, imports_in

_GAP = "\n\n"
_LINK = re.compile(r"\]\((?:<([^>\n]+)>|([^()\s]+))[^()\n]*\)")
_LINK_WITH_LABEL = re.compile(rf"\[[^\[\]\n]*{_LINK.pattern}")
_ELSEWHERE = re.compile(r"[/~]|\w+:")  # an absolute path, or an address
_LOCATION = re.compile(r"(?:::\w.*|[:#]L?\d.*)$")  # `::test_name`, `:12` or `#L12`
_GLOB_PART = re.compile(r"(?<=/)[^/]*[*{<].*")
_WORD = re.compile(r"[^\s`\"'(),;=|]+")
_PATH = re.compile(r"(?:\.{1,2}/)*\.?\w[\w.@\[\]-]*(?:/[\w.@\[\]-]+)*/?")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|app|co)/")
# Not `Node.js` and its like.
_FILE_NAME = re.compile(
    r"(?![A-Z]\w*\.js$).*\w\.(?:py|[cm]?[jt]sx?|go|rb|java|rs|cs|cpp|swift|kt|sh|md|toml|ya?ml)"
)
# Unlike `.eslintrc.js` and `_app.tsx`, these are the ends of names.
_SUFFIX = re.compile(
    r"[._](?:d|tests?|spec|e2e|stories|module|config|min|gen|generated|pb2?|types|mock)(?:\.\w+)+"
)
_STAND_IN = re.compile(r"(?i)\bpath/to\b|\b(?:foo|bar|xxx+|yyyy|nnn+)\b|\.\.\.")
# A line of a log tells how things were on its day.
_DATED_ITEM = re.compile(rf"\s*{LIST_MARKER}\s+[*(\[]*\d{{4}}-\d\d-\d\d\b")
_SOURCE_ENDINGS = (".py", ".ts", ".tsx", ".js", ".jsx", ".rb", ".rs")  # an import leaves them out
# Unlike `lib/`, such a name is in the code only if the code means that folder.
_DISTINCTIVE_FOLDER = re.compile(r"\w+[_-][\w-]+/")


class Citation(NamedTuple):
    """A link or an import `is_exact`: it is surely a path, and relative to the file it is in."""

    offset: int
    path: str
    is_exact: bool


def dead_paths(project: Project, passages: list[Passage]) -> list[Finding]:
    """Return a finding for each. What git ignores may just not be built yet."""
    known = KnownPaths(project)
    message = "It does not exist. Correct or remove it."
    dead: dict[Finding, str] = {}
    for passage, text in zip(passages, _claims(passages), strict=True):
        if _DATED_ITEM.match(passage.text):
            continue
        folder = posixpath.dirname(passage.file)
        for offset, path, is_exact in cited(text):
            beside = posixpath.normpath(posixpath.join(folder, path))
            if path.endswith("/"):  # git needs it to match a missing folder with `dist/`
                beside += "/"
            if beside.startswith("../") or os.path.lexists(project.path(beside)):
                continue
            if not is_exact:
                path = path.removeprefix("./")
                if path in known or not _is_surely_a_path(path, folder, project):
                    continue
                if _is_suffix(path, known) or _is_module(path, known):
                    continue
            line = passage.line_at(offset)
            dead[Finding("warning", "dead_path", message, passage.file, line, path)] = beside
    if not dead or not project.git_dir:
        return list(dead)
    ignored = set(project.git.ignored(list(dead.values())))
    missing = [finding for finding, name in dead.items() if name not in ignored]
    made_by_code = _folders_in_code(project, [finding.subject for finding in missing])
    return [finding for finding in missing if finding.subject not in made_by_code]


def _folders_in_code(project: Project, paths: list[str]) -> set[str]:
    """Return the folders that code or settings name. They appear when the program runs."""
    names = [path.rstrip("/") for path in paths if _DISTINCTIVE_FOLDER.fullmatch(path)]
    if not names:  # git grep refuses to run without a pattern
        return set()
    # Each whole word that matches is printed alone, and `-f -` reads the names from the input.
    options = ("-I", "-h", "-o", "-w", "-F", "--no-color", "--no-line-number", "--no-column")
    not_prose = ("--", ".", ":(exclude)*.md")
    _, found, _ = project.git.call("grep", *options, "-f", "-", *not_prose, stdin="\n".join(names))
    return {f"{name}/" for name in found.split()}


def _claims(passages: list[Passage]) -> Iterator[str]:
    """Yield each passage's text without what it calls absent, or what its list's lead-in does."""
    for _, group in groupby(passages, key=lambda passage: passage.file):
        texts = [passage.text for passage in group]
        yield from _cut_like(without_absences(_GAP.join(texts)), texts)


def _cut_like(joined: str, texts: list[str]) -> Iterator[str]:
    start = 0
    for text in texts:
        yield joined[start : start + len(text)]
        start += len(text) + len(_GAP)


def _is_suffix(word: str, known: KnownPaths) -> bool:
    if "/" in word or not word.startswith((".", "_")):
        return False
    names = (name for path in known.files for name in path.split("/"))
    return bool(_SUFFIX.fullmatch(word)) or any(name.endswith(word) for name in names)


def _is_module(path: str, known: KnownPaths) -> bool:
    """`store/base` is `store/base.py`, and `infra/pg.probe` is a name within `infra/pg.py`."""
    module, ending = posixpath.splitext(path)
    if _FILE_NAME.fullmatch(path) or ending in mimetypes.types_map:
        return False
    return any(module + source in known for source in _SOURCE_ENDINGS)


def cited(text: str) -> Iterator[Citation]:
    """Yield each likely path."""
    for found in _LINK.finditer(text):
        target = unquote(re.split("[#?]", found[1] or found[2])[0])
        if target and target.isprintable() and not _ELSEWHERE.match(target):
            yield Citation(found.start(), target, is_exact=True)
    for found in imports_in(text):
        # Without such an ending, `@name` is more likely a person, a decorator or a package.
        if found[1].endswith((".md", ".txt", ".json")) and not found[1].startswith("/"):
            yield Citation(found.start(), found[1], is_exact=True)
    prose = _LINK_WITH_LABEL.sub(lambda link: " " * len(link[0]), text)
    for found in _WORD.finditer(prose):
        word = _bare(found[0])
        is_code = prose.endswith("`", 0, found.start()) and prose.startswith("`", found.end())
        if _looks_like_a_path(word, is_code):
            yield Citation(found.start(), word, is_exact=False)


def _bare(word: str) -> str:
    """Take off punctuation, bold, a line number, and all of a glob but its fixed folders."""
    word = _LOCATION.sub("", word.rstrip(".:!?").removeprefix("**"))
    if "/*" in word:
        return _GLOB_PART.sub("", word)
    return word.rstrip("*")


def _looks_like_a_path(word: str, is_code: bool) -> bool:
    if not _PATH.fullmatch(word) or _HOST.match(word) or _STAND_IN.search(word):
        return False
    if "/" in word.rstrip("/"):
        return True
    return is_code and (word.endswith("/") or bool(_FILE_NAME.fullmatch(word)))


def _is_surely_a_path(path: str, folder: str, project: Project) -> bool:
    """`and/or`, `origin/main` and `text/html` have a slash too."""
    first = path.partition("/")[0]
    if path.endswith("/") or first == path:
        return True
    if any(os.path.isdir(project.path(posixpath.join(base, first))) for base in ("", folder)):
        return True
    if "." in first[1:]:  # a host name, or a pair such as `a.py/b.py`
        return False
    return bool(re.search(r"[^/]\.[a-z]\w{0,5}$", path))  # it has an extension
