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

SHARED = "CLAUDE.md"
LOCAL = "CLAUDE.local.md"
NAMES = (SHARED, LOCAL)
_NOT_OURS = {"node_modules", "vendor", "site-packages"}
_OPENS_PASSAGE = re.compile(rf"\s*(?:{markdown.LIST_MARKER}\s|#|\|)")
# A comment outside a code span, or what `markdown.mask` has blanked out.
_HIDDEN = re.compile(r"(`[^`]*`)|<!--(?:(?!<!--).)*?-->|\0+")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]*\w)")


@dataclass(frozen=True, eq=False)  # a key in many lookups, so hashed by identity and not by text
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
    for name in waiting:  # which grows by each file's imports
        path = os.path.realpath(project.path(name))
        if path in found or not os.path.isfile(path) or not is_the_projects(project, name):
            continue
        try:
            found[path] = parse(name, files.read_text(path) or "")
        except MemtoadError as error:
            found[path] = Instructions(name, damage=[error.message])
        waiting += _imports(found[path])
    return list(found.values())


def is_the_projects(project: Project, name: str) -> bool:
    """Say whether a file lies in the project, and is not the user's global one under any name."""
    path = os.path.realpath(project.path(name))
    personal = os.path.realpath(os.path.join(claude_folders.config_folder(), SHARED))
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
    ours = set(parsed.block.ours) if parsed.block else set()
    ours.discard(AGENTS_IMPORT)  # the host follows it, so the audit has to as well
    for index, lines in _paragraphs(text, ours).items():
        parsed.passages.append(Passage(name, index + 1, "\n".join(lines), index in managed))
    return parsed


def _paragraphs(text: str, skipped: set[str]) -> dict[int, list[str]]:
    """Return each passage's lines, by the index of its first one."""
    found: dict[int, list[str]] = {}
    current: list[str] | None = None
    for index, masked in enumerate(section.masked_lines(text)):
        line = _HIDDEN.sub(r"\1", masked.removesuffix("\n"))
        if not line.strip() or line.strip() in skipped:
            current = None
            continue
        if current is None or _OPENS_PASSAGE.match(line):
            current = found[index] = []
        current.append(line)
        if line.startswith("#"):  # a heading has only one line
            current = None
    return found


def imports_in(text: str) -> Iterator[re.Match[str]]:
    """Yield each `@path`. The host does not follow one in a code span."""
    return _IMPORT.finditer(re.sub(r"`[^`]*`", lambda span: "\0" * len(span[0]), text))


def _imports(file: Instructions) -> Iterator[str]:
    folder = posixpath.dirname(file.name)
    for passage in file.passages:
        for found in imports_in(passage.text):
            yield posixpath.normpath(posixpath.join(folder, found[1]))


def _names(project: Project) -> list[str]:
    names = [*NAMES, f".claude/{SHARED}"]
    if not any(os.path.exists(project.path(name)) for name in NAMES):
        names.append("AGENTS.md")  # the host loads it only then
    for folder, _, found in sorted(os.walk(project.path(".claude/rules"))):
        paths = (os.path.join(folder, name) for name in sorted(found) if name.endswith(".md"))
        names += [project.relative(path) or "" for path in paths]
    nested = sorted(name for name in _all_files(project) if posixpath.basename(name) in NAMES)
    for name in nested:
        # A subproject has its own diary.
        owner = find_project(project.path(posixpath.dirname(name)))
        if owner and owner.root == project.root and _NOT_OURS.isdisjoint(name.split("/")):
            names.append(name)
    return names


def _all_files(project: Project) -> Iterator[str]:
    """Private mode ignores these files, so ignored ones count, but not whole ignored folders."""
    if project.git_dir:
        yield from project.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
        yield from project.git.paths("ls-files", "-oi", "--exclude-standard", "--directory")
        for folder in project.config.components:  # these count even where git lists nothing
            yield from (f"{folder}/{name}" for name in NAMES)
        return
    for folder, folders, names in os.walk(project.root):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_OURS]
        yield from (project.relative(os.path.join(folder, name)) or "" for name in names)
