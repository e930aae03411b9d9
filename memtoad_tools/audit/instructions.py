"""Finding a project's instruction files, and reading them as passages."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad.install.block import AGENTS_IMPORT, Block, find_block
from memtoad.project import Project, find_project
from memtoad.text import markdown
from memtoad.text.lines import BOM, with_newline
from memtoad_tools.audit import section

NAMES = ("CLAUDE.md", "CLAUDE.local.md")
_NOT_OURS = {"node_modules", "vendor", "site-packages"}
_OPENS_PASSAGE = re.compile(rf"\s*(?:{markdown.LIST_MARKER}\s|#|\|)")
_HIDDEN = re.compile(r"(`[^`]*`)|<!--(?:(?!<!--).)*?-->|\0+")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]*\w)")


@dataclass
class Passage:
    """A paragraph, list item, heading or table row. `managed` ones are written by `--fix`."""

    file: str
    line: int
    text: str
    managed: bool = False

    def line_at(self, offset: int) -> int:
        """Return the file's line for a place in the text."""
        return self.line + self.text.count("\n", 0, offset)


@dataclass
class Instructions:
    """One file. Its passages leave out comments, code fences and Memtoad's own block."""

    name: str
    block: Block | None = None
    damage: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


def read_instructions(project: Project) -> list[Instructions]:
    """Return every CLAUDE.md, rule file and import. A file with two names is read once."""
    found: dict[str, Instructions] = {}
    waiting = _names(project)
    for name in waiting:
        path = os.path.realpath(project.path(name))
        if path in found or not os.path.isfile(path) or not is_the_projects(project, name):
            continue
        try:
            found[path] = parse(name, files.read_text(path) or "")
        except MemtoadError as error:
            found[path] = Instructions(name, damage=[error.message])
        waiting += [
            posixpath.normpath(posixpath.join(name, "..", i)) for i in _imports(found[path])
        ]
    return list(found.values())


def is_the_projects(project: Project, name: str) -> bool:
    """Say whether a file lies in the project, and is not the user's global one under any name."""
    path = os.path.realpath(project.path(name))
    personal = os.path.realpath(os.path.join(claude_folders.config_folder(), NAMES[0]))
    return path != personal and project.relative(path) is not None


def parse(name: str, text: str) -> Instructions:
    """Read one file's text."""
    text = with_newline(text.removeprefix(BOM))
    parsed = Instructions(name)
    managed = range(0)
    try:
        managed = section.find(text, name) or managed
        parsed.block = find_block(text, name)
    except MemtoadError as error:
        parsed.damage.append(error.message)
    ours = set(parsed.block.ours if parsed.block else ()) - {AGENTS_IMPORT}
    # The mask hides the newlines within a fence too, so the lines are cut from the real text.
    masked, start, is_open = markdown.mask(text), 0, False
    pieces: list[tuple[int, list[str]]] = []
    for index, raw in enumerate(text.split("\n")):
        line = _HIDDEN.sub(r"\1", masked[start : start + len(raw)])
        start += len(raw) + 1
        if not line.strip() or line.strip() in ours:
            is_open = False
            continue
        if not is_open or _OPENS_PASSAGE.match(line):
            pieces.append((index, []))
        pieces[-1][1].append(line)
        is_open = not line.startswith("#")
    parsed.passages = [Passage(name, i + 1, "\n".join(lines), i in managed) for i, lines in pieces]
    return parsed


def imports_in(text: str) -> Iterator[re.Match[str]]:
    """Yield each `@path`. The host does not follow one in a code span."""
    return _IMPORT.finditer(re.sub(r"`[^`]*`", lambda span: "\0" * len(span[0]), text))


def _imports(file: Instructions) -> list[str]:
    return [found[1] for passage in file.passages for found in imports_in(passage.text)]


def _names(project: Project) -> list[str]:
    names = [*NAMES, f".claude/{NAMES[0]}"]
    if not any(os.path.exists(project.path(name)) for name in NAMES):
        names.append("AGENTS.md")  # the host loads it only then
    for folder, _, found in sorted(os.walk(project.path(".claude/rules"))):
        paths = (os.path.join(folder, name) for name in sorted(found) if name.endswith(".md"))
        names += [project.relative(path) or "" for path in paths]
    for name in sorted(name for name in _all_files(project) if posixpath.basename(name) in NAMES):
        owner = find_project(project.path(posixpath.dirname(name)))
        if owner and owner.root == project.root and not _NOT_OURS & set(name.split("/")):
            names.append(name)
    return names


def _all_files(project: Project) -> Iterator[str]:
    """Private mode ignores these files, so ignored ones count, but not whole ignored folders."""
    if project.git_dir:
        yield from project.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
        yield from project.git.paths("ls-files", "-oi", "--exclude-standard", "--directory")
        yield from (f"{folder}/{name}" for folder in project.config.components for name in NAMES)
        return
    for folder, folders, names in os.walk(project.root):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_OURS]
        yield from (project.relative(os.path.join(folder, name)) or "" for name in names)
