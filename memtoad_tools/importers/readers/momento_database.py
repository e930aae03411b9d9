"""Getting the rows out of Momento's SQLite file, without changing or adding any file beside it."""

import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.text.lines import split_lines
from memtoad_tools.importers.parsing import store_files
from memtoad_tools.importers.records import refusal

Row = dict[str, object]
# From SQLite's file format.
_HEADER_SIZE = 100
_MAGIC = b"SQLite format 3\0"
_WRITE_VERSION = slice(18, 19)
_WAL_VERSION = b"\2"

_WAIT_SECONDS = 2  # enough for a running Momento to finish a write
_DUMP_START = re.compile(rb"\W*(?:PRAGMA|BEGIN|CREATE TABLE)\b", re.I)
_LEADING_COMMENTS = re.compile(r"\A(?:--.*\n)+")
# The statements that create the `knowledge` table or add a row to it.
_ROW_STATEMENT = re.compile(
    r"\s*(?:CREATE TABLE(?: IF NOT EXISTS)?\s+\W?knowledge\W?\s*\("
    r"|INSERT INTO\s+\W?knowledge\W?\s*(?:\([^()]*\)\s*)?VALUES)",
    re.I,
)
_ADVICE = "Give the path of Momento's knowledge.db."


def read_rows(path: Path) -> list[Row]:
    """Return the `knowledge` table of a database, or of its `.dump`."""
    with path.open("rb") as file:
        header = file.read(_HEADER_SIZE)
    if not header:
        raise refusal("empty_store", f"{path} is empty", _ADVICE)
    try:
        if header.startswith(_MAGIC):
            in_wal_mode = header[_WRITE_VERSION] == _WAL_VERSION
            return _database_rows(path.resolve(), in_wal_mode=in_wal_mode)
        if _DUMP_START.match(header):
            return _dump_rows(store_files.read_text(path))
    except sqlite3.Error as error:
        raise _explained(path, error) from None
    raise refusal("wrong_kind", f"{path} is not a SQLite database", _ADVICE)


def _database_rows(path: Path, *, in_wal_mode: bool) -> list[Row]:
    # Even a read-only connection creates the -wal and -shm files of a database in WAL mode.
    # Without a log nobody has it open and the main file is complete, so it can be read as is.
    options = "mode=ro&readonly_shm=1"
    if in_wal_mode and not Path(f"{path}-wal").exists():
        options = "immutable=1"
    try:
        return _rows(sqlite3.connect(f"{path.as_uri()}?{options}", timeout=_WAIT_SECONDS, uri=True))
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise
    # A crash left a log or a journal. Replaying it writes, so that is done on a copy.
    with tempfile.TemporaryDirectory() as folder:
        for ending in ("", "-wal", "-journal"):
            if Path(f"{path}{ending}").exists():
                shutil.copyfile(f"{path}{ending}", Path(folder, f"copy{ending}"))
        return _rows(sqlite3.connect(Path(folder, "copy")))


def _dump_rows(script: str) -> list[Row]:
    """Rebuild the one table in memory. No other statement of the dump is run."""
    connection = sqlite3.connect(":memory:")
    statement = ""
    for line in split_lines(_LEADING_COMMENTS.sub("", script)):
        statement += line
        # Only SQLite can tell whether a semicolon ends the statement or is inside a string.
        if line.rstrip().endswith(";") and sqlite3.complete_statement(statement):
            if _ROW_STATEMENT.match(statement):
                connection.execute(statement)
            statement = ""
    if _ROW_STATEMENT.match(statement):
        raise sqlite3.DatabaseError("the dump ends in the middle of a row")
    return _rows(connection)


def _rows(connection: sqlite3.Connection) -> list[Row]:
    with closing(connection):
        connection.row_factory = sqlite3.Row
        connection.text_factory = lambda data: data.decode(errors="replace")
        # This fails for another program's table of the same name.
        connection.execute("SELECT content, type FROM knowledge LIMIT 0")
        return [dict(row) for row in connection.execute("SELECT * FROM knowledge")]


def _explained(path: Path, error: sqlite3.Error) -> MemtoadError:
    # An error that SQLite itself did not raise has no name.
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        advice = "Close Momento, or whatever is writing to it, and try again."
        return refusal("locked_store", f"{path} is locked by another program", advice)
    # SQLite has no code of its own for these two: both are SQLITE_ERROR, as a syntax error is.
    if str(error).startswith(("no such table", "no such column")):
        return refusal("wrong_kind", f"{path} is not a Momento database ({error})", _ADVICE)
    cause = re.sub(r'(?s)".*', "…", str(error))  # a syntax error quotes the record's text
    advice = "Restore it from a backup, or try `.recover` in sqlite3."
    return refusal("corrupt_store", f"{path} is corrupt ({cause})", advice)
