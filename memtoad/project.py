"""Where a project is, how it is configured, and where its derived files live."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import contextlib
import json
import os
import re
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Optional, TypeVar

from memtoad import build, files, interpreter
from memtoad.config import Config, read_config
from memtoad.errors import MemtoadError
from memtoad.text import path_forms

if TYPE_CHECKING:  # an idle hook runs no git, and need not load it
    from memtoad.git import Git

T = TypeVar("T")

ENGINE = ".claude/memtoad"
CONFIG = f"{ENGINE}/config.json"
PLACES = "places.json"  # in the clone's state: where the diary has been
WAITING = ".memtoad-waiting"  # in the work tree: batches that a sandbox kept from the diary

_LABEL_LENGTH = 40  # of a cache folder's name, which is only there for people to recognise


class DiaryFiles(NamedTuple):
    """The names of a project's three files, from its root."""

    session: str
    decisions: str
    lessons: str

    @classmethod
    def within(cls, folder: str) -> "DiaryFiles":
        """Return the names for a diary in `folder`."""
        return cls(
            f"{folder}/session_context.md",
            f"{folder}/architectural_decisions.md",
            f"{folder}/lessons_learned.md",
        )

    @property
    def folder(self) -> str:
        """The folder that holds them."""
        return self.session.rpartition("/")[0]

    @property
    def of_entries(self) -> tuple[str, str]:
        """The two files that hold entries."""
        return self.decisions, self.lessons

    def counterpart(self, name: str) -> str:
        """Return the name here of a diary file from any folder."""
        return f"{self.folder}/{os.path.basename(name)}"


USUAL_FILES = DiaryFiles.within(Config().diary_dir)  # unless a config says otherwise


def has_diary_name(path: str) -> bool:
    """Say whether a file is called like one of a diary's, in whatever folder."""
    return USUAL_FILES.counterpart(path) in USUAL_FILES


def is_session_file(name: str) -> bool:
    """Tell the session file from the two files of entries."""
    return USUAL_FILES.counterpart(name) == USUAL_FILES.session


class Project:
    """A folder with a diary, or with Memtoad installed."""

    def __init__(self, root: str, top: str, git_dir: str) -> None:
        self.root = root
        self.top = top  # of the work tree. Outside git, this and `git_dir` are empty.
        self.git_dir = git_dir

    @classmethod
    def at(cls, folder: str) -> "Project":
        """Return the project whose root is `folder`."""
        root = os.path.realpath(folder)
        top, git_dir = find_repository(root) or ("", "")
        return cls(root, top, git_dir)

    def path(self, name: str) -> str:
        """Return the absolute form of a name like `diary/lessons_learned.md`."""
        return os.path.normpath(os.path.join(self.root, name))

    @cached_property
    def diary(self) -> DiaryFiles:
        """The names of the three files."""
        return DiaryFiles.within(self.config.diary_dir)

    def diary_path(self, name: str) -> str:
        """Return where a diary file is. One that git ignores is shared by all work trees."""
        return self._places.get(name) or self.path(name)

    @property
    def diary_place(self) -> str:
        """The folder in which the entries really are, as someone in the root would name it."""
        folder = os.path.dirname(self.diary_path(self.diary.lessons))
        return self.relative(folder) or folder

    @property
    def diary_folders(self) -> list[str]:
        """Every folder that the diary is known to have had in this clone, today's first."""
        remembered = files.read_state(self.common_path(PLACES)).get("folders", [])
        return list(dict.fromkeys([self.diary.folder, *remembered, USUAL_FILES.folder]))

    @property
    def ignored_diary_files(self) -> tuple[str, ...]:
        """The diary files that the mode keeps out of git."""
        if not self.config.installed:
            return ()
        by_mode = {"shared": (), "hybrid": (self.diary.session,), "private": tuple(self.diary)}
        return by_mode[self.config.gitignore_mode]

    @cached_property
    def _places(self) -> dict[str, str]:
        """The path of each diary file that this work tree takes from elsewhere."""
        if not self.is_linked and not (self.git_dir and self.config.is_traceless):
            return {}
        places = {}
        for name in self.ignored_diary_files:
            # Seldom is there a file to ask git about, and every hook would wait for the answer.
            if not os.path.lexists(self.path(name)) or not self.tracks(name):
                places[name] = self._place_of(name)
        return places

    def _place_of(self, name: str) -> str:
        main = self._main_project
        if main is self:
            # Some packagers pass over `info/exclude`, so a traceless diary leaves the work tree.
            # Behind the user's own link it has a home already.
            path = self.path(name)
            return self.spare_path(name) if os.path.realpath(path) == path else path
        if main is None:
            return self.spare_path(name)
        # The main work tree's branch may have the diary in another folder.
        there = main.diary.counterpart(name) if main.config.installed else name
        if main.tracks(there):
            return self.spare_path(name)
        if there in main.ignored_diary_files:
            return main.diary_path(there)
        # An ignored file stays in place while a branch without Memtoad is checked out.
        if not main.config.installed and os.path.exists(main.path(there)):
            return main.path(there)
        return self.spare_path(name)

    def spare_path(self, name: str) -> str:
        """Return a diary file's place in the spare home, which no answer changes."""
        return os.path.normpath(os.path.join(self.spare_home, USUAL_FILES.counterpart(name)))

    @property
    def home(self) -> str:
        """The project's root in the clone's main work tree, or else the spare home."""
        main = self._main_project
        return main.root if main else self.spare_home

    @property
    def spare_home(self) -> str:
        """Where ignored diary files are while no main work tree can hold them."""
        return os.path.realpath(self.common_path("home"))

    @property
    def is_linked(self) -> bool:
        """Whether this work tree was added to a clone, and is not its main one."""
        return self.git_dir not in ("", self.common_git_dir)

    @cached_property
    def _main_project(self) -> "Project | None":
        if not self.is_linked:
            return self
        top = find_main_top(self.common_git_dir)
        if not top:
            return None
        return Project(os.path.normpath(os.path.join(top, self.prefix)), top, self.common_git_dir)

    def linked_projects(self) -> list["Project"]:
        """Return this project in each linked work tree of its clone."""
        tops = _linked_tops(self.common_git_dir)
        return [Project.at(os.path.join(top, self.prefix)) for top in tops]

    def is_same_clone(self, other: "Project") -> bool:
        """Say whether two projects are one, seen from any of a clone's work trees."""
        if not self.git_dir or not other.git_dir:
            return self.root == other.root
        return self.spare_home == other.spare_home

    def tracks(self, name: str) -> bool:
        """Say whether git tracks a file, or anything in a folder, in this work tree."""
        if not self.git_dir:
            return False
        from memtoad.git import Git

        # Within a git hook, the inherited variables name the work tree that is committing.
        place = {
            "GIT_DIR": self.git_dir,
            "GIT_WORK_TREE": self.top,
            "GIT_INDEX_FILE": os.path.join(self.git_dir, "index"),
        }
        return bool(Git(self.top, place).run("ls-files", "--", f":(literal){self.prefix}{name}"))

    def tracks_diary_file(self, name: str) -> bool:
        """Say whether the copy of a diary file that this work tree uses is one that git tracks."""
        return self.diary_path(name) == self.path(name) and self.tracks(name)

    @property
    def head(self) -> str:
        """The branch, or git's name for this work tree's detached HEAD. Outside git, nothing."""
        if not self.git_dir:
            return ""
        pointer = files.read_bytes(os.path.join(self.git_dir, "HEAD")) or b""
        branch = pointer.decode(errors="replace").strip().partition("refs/heads/")[2]
        if branch == ".invalid":  # the refs are in a reftable, which only git can read
            branch = self.git.branch()
        tree = f"worktrees/{os.path.basename(self.git_dir)}" if self.is_linked else "main-worktree"
        return branch or f"{tree}/HEAD"

    @cached_property
    def installation(self) -> "Project":
        """The work tree that has the config and the engine. Private mode has them in only one."""
        if not self.is_linked or os.path.exists(self.path(CONFIG)):
            return self
        main = self._main_project
        for other in [main] if main else self.linked_projects():
            if read_config(other.path(CONFIG)).gitignore_mode == "private":
                return other
        return self

    def relative(self, path: str) -> Optional[str]:
        """Return the project's name for an absolute path, or None when it lies outside."""
        path = path_forms.native(path)
        root = path_forms.comparable(self.root).rstrip(os.sep).split(os.sep)
        for form in (os.path.normpath(path), os.path.realpath(path)):
            # Names are counted, since another Unicode form has another length.
            names = form.rstrip(os.sep).split(os.sep)
            if list(map(path_forms.comparable, names[: len(root)])) == root:
                return "/".join(names[len(root) :])
        return None

    def has_diary(self) -> bool:
        """Say whether any of the three files exists."""
        return _has_any(self.root, self.diary) or any(map(os.path.isfile, self._places.values()))

    @cached_property
    def config(self) -> Config:
        """The configuration, read on first use."""
        return read_config(self.installation.path(CONFIG))

    @property
    def git(self) -> "Git":
        """Git, run in the project's root."""
        from memtoad.git import Git

        return Git(self.root)

    @property
    def prefix(self) -> str:
        """The project's folder within its repository: empty, or ending in a slash."""
        if self.top in ("", self.root):
            return ""
        return self.root[len(self.top) :].strip(os.sep).replace(os.sep, "/") + "/"

    @cached_property
    def common_git_dir(self) -> str:
        """The git folder that all work trees of the repository share."""
        pointer = files.read_bytes(os.path.join(self.git_dir, "commondir")) or b""
        return os.path.normpath(os.path.join(self.git_dir, os.fsdecode(pointer).strip()))

    def clone_path(self, name: str) -> str:
        """Return a path for state that belongs to this checkout and is never committed."""
        if not self.git_dir:
            return self.cache_path(name)
        return os.path.join(self.git_dir, "memtoad", self.prefix.replace("/", "%"), name)

    def common_path(self, name: str) -> str:
        """Return a path for state that all work trees share. It is never committed."""
        if not self.git_dir:
            return self.cache_path(name)
        return os.path.join(self.common_git_dir, "memtoad", self.prefix.replace("/", "%"), name)

    @property
    def can_keep_state(self) -> bool:
        """Whether the clone's state can be written. An agent's sandbox may not allow that."""
        return files.can_write_in(self.common_path(""))

    def cache_path(self, name: str) -> str:
        """Return a path in the project's cache, which may be deleted at any time."""
        label = os.path.basename(self.root)[:_LABEL_LENGTH]
        key = zlib.crc32(os.fsencode(self.root))
        return os.path.join(cache_home(), f"{label}-{key:08x}", name)

    def derived_path(self, name: str) -> str:
        """Return a cache path of this build alone, since another may read the diary otherwise."""
        return self.cache_path(os.path.join("builds", build.key(), name))

    def make_derived_folder(self) -> None:
        """Make room for `derived_path`. It holds the diary's text, so only the owner may look."""
        files.make_folder(self.cache_path(""), private=True)
        folder = os.path.dirname(self.derived_path(""))
        files.make_folder(folder)
        build.prune_beside(folder)

    def entry_stamps(self) -> str:
        """Return something that changes whenever an entry may have."""
        return " ".join(files.stamp(self.diary_path(name)) for name in self.diary.of_entries)

    def derived(self, name: str, source: object, work_out: Callable[[], list[T]]) -> list[T]:
        """Return what `work_out` gives, which is kept as JSON for as long as `source` stays."""

        def checksum(value: object) -> int:  # of the value too, so that damage reads as age
            return zlib.crc32(json.dumps([source, value]).encode())

        path = self.derived_path(name)
        kept = files.read_state(path)
        if kept.get("checksum") == checksum(kept.get("value")):
            return list(kept["value"])
        value = work_out()
        with contextlib.suppress(MemtoadError, OSError):  # an unwritable cache only costs time
            self.make_derived_folder()
            files.write_state(path, {"checksum": checksum(value), "value": value})
        return value

    @property
    def command(self) -> str:
        """How someone in the project's root runs Memtoad."""
        if interpreter.typed:
            return interpreter.typed
        if os.path.isfile(self.path(f"{ENGINE}/__main__.py")):
            return f"{interpreter.command()} {ENGINE}"
        engine = self.installation.path(ENGINE)
        if os.path.isfile(os.path.join(engine, "__main__.py")):
            return f'{interpreter.command()} "{engine}"'
        return "memtoad"


def cache_home() -> str:
    """Return the folder of all of this user's Memtoad caches."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(os.path.join("~", ".cache"))
    return os.path.join(base, "memtoad")


def find_repository(start: str) -> Optional[tuple[str, str]]:
    """Return the work tree's top and its git folder. Hooks cannot afford to ask git."""
    for folder in _upwards(start):
        entry = os.path.join(folder, ".git")
        if os.path.isdir(entry):
            return folder, entry
        if os.path.isfile(entry):
            target = os.fsdecode(files.read_bytes(entry) or b"").removeprefix("gitdir:").strip()
            return folder, os.path.normpath(os.path.join(folder, target))
    return None


def find_main_top(common_git_dir: str) -> str:
    """Return the top of the main work tree, or nothing when the git folder names none."""
    config = os.fsdecode(files.read_bytes(os.path.join(common_git_dir, "config")) or b"")
    if re.search(r"(?im)^\s*bare\s*=\s*true", config):
        return ""
    if named := re.search(r'(?im)^\s*worktree\s*=\s*"?([^"\r\n]+)', config):  # a submodule
        return os.path.realpath(os.path.join(common_git_dir, named[1]))
    parent, name = os.path.split(common_git_dir)
    return os.path.realpath(parent) if name == ".git" else ""


def _linked_tops(common_git_dir: str) -> list[str]:
    """Return the top of each linked work tree that is still there."""
    folder = os.path.join(common_git_dir, "worktrees")
    if not os.path.isdir(folder):
        return []
    tops = []
    for name in sorted(os.listdir(folder)):
        pointer = files.read_bytes(os.path.join(folder, name, "gitdir")) or b""
        entry = os.path.join(folder, name, os.fsdecode(pointer).strip())
        if os.path.isfile(entry):
            tops.append(os.path.realpath(os.path.dirname(entry)))
    return tops


def find_project(start: str) -> Optional[Project]:
    """Return the nearest project at or above `start`, without leaving its repository."""
    passed = []
    for folder in _upwards(os.path.realpath(path_forms.native(start))):
        if os.path.isfile(os.path.join(folder, CONFIG)):
            return Project.at(folder)
        if _has_any(folder, USUAL_FILES):
            return _owner_of_diary(Project.at(folder))
        passed.append(folder)
        if os.path.isfile(os.path.join(folder, ".git")):
            return _privately_installed(passed)
        if os.path.exists(os.path.join(folder, ".git")):
            break
    return None


def _owner_of_diary(bare: Project) -> Project:
    """`docs/diary` makes `docs` look like a project, unless a config above it claims the diary."""
    for folder in _upwards(bare.root):
        above = Project.at(folder)
        claimed = files.read_state(above.installation.path(CONFIG)).get("diary_dir")
        if claimed and above.path(claimed) == bare.path(USUAL_FILES.folder):
            return above
        if folder == bare.top:
            break
    return bare


def _privately_installed(folders: list[str]) -> Optional[Project]:
    """Return the first of a linked work tree's folders that is a project in another work tree."""
    for folder in folders:
        project = Project.at(folder)
        if project.installation is not project:
            return project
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
