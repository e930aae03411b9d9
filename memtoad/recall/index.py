"""The diary's search index: a SQLite cache that follows the files, and may be deleted any time."""

from __future__ import annotations

import json
import os
import sqlite3
import time

from memtoad import __version__, files
from memtoad.diary.model import Entry
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, Project
from memtoad.text import globs
from memtoad.text.dates import Date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    T = TypeVar("T")

_NAME = "index-2.sqlite"


class Index:
    """An up-to-date index. Entries are numbers here, and `entry` gives their fields."""

    def __init__(self, project: Project, location: str) -> None:
        self.project = project
        self.db = sqlite3.connect(location, timeout=10, isolation_level=None)
        try:
            stamps = {name: _stamp(project.path(name)) for name in DIARY_FILES}
            stamps["engine"] = __version__  # another release may read the same text differently
            self.db.execute("BEGIN")
            if self._stored_stamps() != stamps:
                from memtoad.recall.indexing import refresh

                self.db.execute("COMMIT")
                self.db.execute("PRAGMA synchronous = OFF")
                self.db.execute("BEGIN IMMEDIATE")
                refresh(self.db, project, self._stored_stamps(), stamps)
                self.db.execute("COMMIT")
        except BaseException:
            self.db.close()
            raise
        self.stamps = stamps

    def _stored_stamps(self) -> dict[str, str]:
        exists = self.rows("SELECT 1 FROM sqlite_master WHERE name = 'facts'")
        return dict(self.fact("stamps")) if exists else {}

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run a query."""
        return self.db.execute(query, values).fetchall()

    def fact(self, name: str) -> Any:
        """Return something that was worked out when the index was built."""
        return json.loads(self.rows("SELECT value FROM facts WHERE name = ?", name)[0][0])

    def entry(self, number: int) -> Entry:
        """Return an entry."""
        query = "SELECT summary, text, status, successor, line FROM texts JOIN entries USING (id)"
        summary, text, status, successor, line = self.rows(f"{query} WHERE id = ?", number)[0]
        derived = {"status": status, "superseded_by": successor, "line": line, "text": text}
        fields = {**json.loads(summary), **derived}
        fields["day"] = Date(*fields["day"])
        return Entry(**fields)

    def for_paths(self, paths: Iterable[str]) -> dict[int, bool]:
        """Map the entries that apply to a path to True, and those that only cite one to False."""
        found: dict[int, bool] = {}
        done = set()
        for path in paths:
            anchors = [*path.split("/")[-50:], ""]
            marks = ", ".join("?" * len(anchors))
            query = f"SELECT DISTINCT anchor, pattern, applies FROM paths WHERE anchor IN ({marks})"
            for row in self.rows(query, *anchors):
                if row not in done and (globs.matches if row[2] else cites)(row[1], path):
                    done.add(row)
                    query = "SELECT id FROM paths WHERE anchor = ? AND pattern = ? AND applies = ?"
                    for (number,) in self.rows(query, *row):
                        found[number] = found.get(number, False) or bool(row[2])
        return found

    def for_folder(self, folder: str) -> set[int]:
        """Return the entries about a folder, or about something in it."""
        query = "SELECT id FROM paths WHERE pattern >= ? AND pattern < ?"
        inside = {number for (number,) in self.rows(query, f"{folder}/", f"{folder}0")}
        return inside | set(self.for_paths([folder]))


def cites(citation: str, path: str) -> bool:
    """Say whether prose means a file. A lone folder such as `src/` is too broad to count."""
    if citation.endswith("/"):
        return citation.count("/") > 1 and f"/{citation}" in f"/{path}/"
    return f"/{path}".endswith(f"/{citation}")


def with_index(project: Project, use: Callable[[Index], T]) -> T:
    """Call `use` on the index. A damaged cache is rebuilt, and an unusable one is bypassed."""
    path = project.cache_path(_NAME)
    for _ in range(2):
        try:
            files.make_folder(os.path.dirname(path), private=True)
            return _using(Index(project, path), use)
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            if "locked" in str(error):
                break
            files.remove(path)
    try:
        return _using(Index(project, ":memory:"), use)
    except sqlite3.OperationalError as error:
        raise MemtoadError(
            "no_fts5", f"SQLite cannot build the index ({error}). Use a Python with FTS5."
        ) from None


def _using(index: Index, use: Callable[[Index], T]) -> T:
    try:
        return use(index)
    finally:
        index.db.close()


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return "missing"
    # Where the clock has whole seconds, a second edit could hide behind the same time.
    unsettled = status.st_mtime_ns % 10**9 == 0 and abs(time.time() - status.st_mtime) < 3
    changed = time.time_ns() if unsettled else status.st_ctime_ns
    return f"{status.st_size} {status.st_mtime_ns} {changed} {status.st_ino}"
