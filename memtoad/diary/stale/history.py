"""What git knows of the project's past: its files and names, and when each entry was written."""

from __future__ import annotations

import bisect
import datetime
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.stale.paths import LEFT_OUT, UNTRACKED, KnownPaths
from memtoad.git import Git, GitError
from memtoad.project import ENGINE, DiaryFiles, Project
from memtoad.text.dates import Date

_SECONDS = 120  # a large project with a long history takes a few
# A partial clone would otherwise download each old file that it is asked about.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
# Prose goes on naming what the code has dropped, so it is no evidence either way.
_PROSE = (
    "*.md *.mdx *.mdc *.rst *.adoc changelog changelog.txt changelog*/*.txt changes.txt".split()
)
_NOT_CODE = [f":(top,glob,icase,exclude)**/{pattern}" for pattern in (*_PROSE, f"{ENGINE}/**")]
# These undo the settings that change what git prints.
_LOG = "log --no-color --no-show-signature --no-ext-diff --no-textconv --root".split()
_GREP = "grep --no-color --no-line-number --no-column --no-full-name -z"
_REMOVALS = ("-z", "-M", "--raw", "--abbrev=7", "--diff-filter=DR", "--relative")
_EMPTY_FILE = ("e69de29", "473a0f4")  # how its id starts, in SHA-1 and in SHA-256
# Git reads everything once for each name. For more than these, one pattern for all is quicker.
_MOST_NAMES = 100
_ANY_NAME = "_|[a-z][A-Z]"

_EPOCH = datetime.date(1970, 1, 1)
_DAY_SECONDS = 24 * 60 * 60
_SAMPLES = 8  # each costs a search of the whole project


class Removal(NamedTuple):
    """A path that went away. A file that was deleted has no new path."""

    time: float
    path: str
    new_path: str | None
    is_empty: bool

    @property
    def is_placeholder(self) -> bool:
        """Git takes any `.gitkeep` or empty `__init__.py` for a rename of any other."""
        return self.is_empty and self.path.rpartition("/")[2].startswith((".", "_"))


class Line(NamedTuple):
    """A line of code that holds a name."""

    name: str
    commit: str  # empty in the work tree
    path: str
    text: str


class Repository:
    """Git. A failure raises, so that none reads as a loss."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._git = Git(project.root, _OFFLINE, seconds=_SECONDS)
        self.known = KnownPaths(project, self._git)

    def log(self, *args: str) -> str:
        """Return what `git log` prints."""
        return self._git.run(*_LOG, *args)

    def out_of_sight(self, paths: set[str]) -> set[str]:
        """Return the paths that may well exist in another clone, or after a build."""
        if not paths:
            return set()
        unfetched = set(filter(self.known.is_in_unfetched_submodule, paths))
        spellings = []
        for path in paths - unfetched:
            spellings += [f"./{path}", f"./{path}/"]  # a missing folder has to be spelled as one
        ignored = {path.removeprefix("./").rstrip("/") for path in self._git.ignored(spellings)}
        return unfetched | ignored

    def removals(self, since: int) -> list[Removal]:
        """Return the deletions and renames since a time, in order, the uncommitted ones last."""
        span = ("--topo-order", "--reverse", f"--max-age={since}")
        removals = list(_removals(self.log("--format=%ct", *_REMOVALS, *span)))
        # Git sees a plain `mv` as a deletion and an untracked file.
        by_name = {path.rpartition("/")[2]: path for path in self.known.listed_as(UNTRACKED)}
        for removal in _removals(self._git.run("diff-index", *_REMOVALS, "HEAD", "--")):
            namesake = by_name.get(removal.path.rpartition("/")[2])
            removals.append(removal._replace(new_path=removal.new_path or namesake))
        return removals

    def existing(self, places: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """Return those pairs of a commit and a path in which the commit has the path."""
        asked = [(commit, path) for commit, path in places if "\n" not in path]
        if not asked:
            return set()
        questions = "".join(f"{commit}:./{path}\n" for commit, path in asked)
        answers = self._git.run("cat-file", "--batch-check=found", stdin=questions).split("\n")
        return {place for place, answer in zip(asked, answers) if answer == "found"}

    def names_in_code(self, names: set[str]) -> set[str]:
        """Return the names that some file holds today."""
        found = {line.name for line in self.lines_with(names, [])}
        # Git does not search what a sparse checkout leaves out.
        if found != names and (left_out := set(self.known.listed_as(LEFT_OUT))):
            lines = self.lines_with(names - found, ["HEAD"])
            found.update(line.name for line in lines if line.path in left_out)
        return found

    def names_further_off(self, names: set[str]) -> set[str]:
        """Look in submodules, beside the project, and in what git takes for binary."""
        if not names:
            return set()
        options = ("--recurse-submodules", "--text", "--only-matching", "-w", "-F", "-f", "-")
        return {record.partition("\0")[2] for record in self._grep(names, *options, "--", ":/")}

    def lines_with(self, names: set[str], commits: Collection[str]) -> Iterator[Line]:
        """Yield the lines of code that hold any of the names, at some commits or else today."""
        wanted = ("-F", "-f", "-") if len(names) <= _MOST_NAMES else ("-E", "-e", _ANY_NAME)
        where = commits or ["--untracked"]
        options = ("--no-recurse-submodules", "-I", *wanted, *where)
        for record in self._grep(names, *options, "--", "."):
            path, _, text = record.partition("\0")
            commit = ""
            if commits:
                commit, _, path = path.partition(":")
            for name in names.intersection(re.findall(r"\w+", text)):
                yield Line(name, commit, path, text)

    def _grep(self, names: set[str], *args: str) -> list[str]:
        stdin = "\n".join(names)
        code, output, errors = self._git.call(*_GREP.split(), *args, *_NOT_CODE, stdin=stdin)
        if code not in (0, 1):  # 1 means no match
            raise GitError("git_failed", f"git grep failed: {errors}")
        return output.split("\n")[:-1]


def _removals(output: str) -> Iterator[Removal]:
    """Read `--raw`, in which each commit's time comes before its files."""
    when = float("inf")  # not committed yet
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        if field.strip().isdigit():
            when = int(field)
            continue
        _old_mode, _new_mode, old_id, _new_id, status = field.split()
        path = next(fields)
        new_path = next(fields) if status.startswith("R") else None
        yield Removal(when, path, new_path, is_empty=old_id.startswith(_EMPTY_FILE))


class Commit(NamedTuple):
    """Commits sort by time."""

    time: int
    id: str

    @property
    def day(self) -> Date:
        """The local date."""
        return Date.of(datetime.date.fromtimestamp(self.time))


class _Addition(NamedTuple):
    """Lines that a commit added to the diary together, up to the next heading."""

    order: int
    commit: Commit
    lines: list[str]


class Writing:
    """The diary's history."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._is_tracked = cache(repository.project.tracks)
        # An entry that moved with the diary was written in a former folder.
        self._files: list[str] = []
        for folder in repository.project.diary_folders:
            self._files += DiaryFiles.within(folder).of_entries

    def earliest(self, entries: Iterable[Entry]) -> int:
        """Return a time before any of the entries was written, without reading their history."""
        times = self._repository.log("--format=%ct", "--", *self._files).split()
        first = min(map(int, times), default=int(time.time()))
        if day := min((entry.day for entry in entries if entry.day), default=None):
            first = min(first, (day.first_day() - _EPOCH).days * _DAY_SECONDS)
        return max(0, first - _DAY_SECONDS)  # for the time zone

    def commits(self, entry: Entry, name: str) -> list[Commit]:
        """Return the commits, one of which must have had a name if an entry's author saw it."""
        _, *lines = map(_plain, entry.text.split("\n"))
        birth = self._birth(entry)
        if birth is None:
            return self._by_date_alone(entry, name)
        if not any(name in line for line in birth.lines):  # a later edit brought the name
            edits = [self._edit(line, birth) for line in lines if name in line]
            return sorted(filter(None, edits))[:1] or self._main_line[-1:]
        if _end_of(entry.day) < birth.commit.day:  # imported, or committed late
            return [*self._until(entry.day)[-1:], birth.commit]
        return [birth.commit]

    def _birth(self, entry: Entry) -> _Addition | None:
        """Return the addition that brought an entry, under today's slug or an earlier one."""
        births = []
        for slug in (entry.slug, *entry.supersedes):
            births += self._additions.get(f"## {slug.casefold()}", [])
        if not births:  # the heading is a title, or was changed by hand
            heading, *lines = map(_plain, entry.text.split("\n"))
            births = self._additions.get(heading) or self._additions.get(max(lines, key=len), [])
        return min(births, key=lambda birth: birth.order, default=None)

    def _edit(self, line: str, birth: _Addition) -> Commit | None:
        """Another entry may have had the same line first. Under a new heading, all are older."""
        additions = self._additions.get(line)
        if not additions:
            return None
        later = (addition for addition in additions if addition.order >= birth.order)
        return next(later, additions[-1]).commit

    def _by_date_alone(self, entry: Entry, name: str) -> list[Commit]:
        """Return the last commit of the entry's day or month, and for a private one a few more."""
        commits = self._until(entry.day)
        # What only the Why names may be what the work of that very month did away with.
        is_history = entry.why.count(name) == entry.body.count(name)
        if is_history or not entry.day or self._is_tracked(entry.file):
            return commits[-1:]
        within = commits[max(0, bisect.bisect_left(self._days, entry.day) - 1) :]
        # Its month is all that is known, and a name may have come and gone within that.
        return within[:: len(within) // _SAMPLES + 1] + commits[-1:]

    def _until(self, day: Date) -> list[Commit]:
        return self._main_line[: bisect.bisect_right(self._days, _end_of(day))]

    @cached_property
    def _days(self) -> list[Date]:
        return [commit.day for commit in self._main_line]

    @cached_property
    def _main_line(self) -> list[Commit]:
        log = self._repository.log("--first-parent", "--reverse", "--format=%ct %H")
        return [_commit(line) for line in log.splitlines()]

    @cached_property
    def _additions(self) -> dict[str, list[_Addition]]:
        """The additions that hold a line, oldest first. A heading is also under its bare slug."""
        options = ("--format=@%ct %H", "--topo-order", "--reverse", "-p", "-U0", "--text")
        log = self._repository.log(*options, "--", *self._files)
        found = defaultdict(list)
        addition = _Addition(0, Commit(0, ""), [])
        for order, line in enumerate(log.split("\n")):
            if line.startswith(("@@", "+## ")):  # another place in the file, or another entry
                addition = addition._replace(lines=[])
            elif line.startswith("@"):  # another commit
                addition = _Addition(order, _commit(line[1:]), [])
            if line.startswith("+") and (text := _plain(line[1:])):
                addition.lines.append(text)
                found[text].append(addition)
                if text.startswith("## "):
                    found[text.partition(" (")[0].casefold()].append(addition)
        return found


def _end_of(day: Date) -> Date:
    """Return a date that no day within `day` comes after. No date at all may mean today."""
    return Date(day.year or datetime.MAXYEAR, day.month or 12, day.day or 31)


def _commit(line: str) -> Commit:
    seconds, commit_id = line.split()
    return Commit(int(seconds), commit_id)


def _plain(line: str) -> str:
    return line.strip("\ufeff \t\r")
