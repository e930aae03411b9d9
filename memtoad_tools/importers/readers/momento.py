"""Momento: the rows of its SQLite file, read without changing or adding any file beside it."""

import os
import re
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.text.lines import one_line, split_lines
from memtoad_tools.importers.readers import store_files
from memtoad_tools.importers.readers.fields import LooseFields, as_text
from memtoad_tools.importers.records import Record, RecordKind, clear_date, refusal

_KINDS: dict[str, RecordKind] = {
    "decision": "decision",
    "gotcha": "lesson",
    "pattern": "lesson",
    "plan": "open item",
    "session_state": "note",
}
_BOOKKEEPING = ("id", "contenthash", "projectid", "projectname", "sourcetype", "confidence")
_SHORT_ID = 12  # a project without a name goes by the start of its hash
_QUOTED_NAME = 100  # an error repeats no more of what the user typed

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


def usual_place(root: Path) -> Path:
    """Return Momento's database, which is the same for every project."""
    return Path(os.path.expanduser(os.environ.get("MOMENTO_DB") or "~/.momento/knowledge.db"))


def read(path: Path, project: str | None = None) -> list[Record]:
    """Return every row. Those of other projects are skipped; those of no project apply to all."""
    database = store_files.child(path, "knowledge.db") if path.is_dir() else path
    if not database:
        raise refusal("wrong_kind", f"{path} has no knowledge.db", "Give the database's path.")
    rows = sorted(_read_rows(database), key=lambda row: as_text(row.get("created_at")))
    if not rows:
        return []
    owners = _owners(rows)
    chosen = _chosen_project(database, Counter(filter(None, owners)), project)
    records = []
    for number, (row, owner) in enumerate(zip(rows, owners, strict=True), 1):
        record = _record(row, number)
        if owner and owner != chosen:
            record.settle("skipped", f"it belongs to the project {owner}")
        records.append(record)
    return records


def _owners(rows: list[Row]) -> list[str]:
    """Name each row's project. One name can have several ids, as each origin URL has its own."""
    projects = [(as_text(row.get("project_id")), as_text(row.get("project_name"))) for row in rows]
    names = {key: name for key, name in projects if key and name}
    return [one_line(name or names.get(key) or key[:_SHORT_ID]) for key, name in projects]


def _chosen_project(path: Path, sizes: Counter[str], wanted: str | None) -> str:
    listing = ", ".join(f"{name} ({size})" for name, size in sizes.most_common())
    advice = f"Choose with --project NAME from: {listing}." if sizes else "Leave --project out."
    if wanted is None:
        if len(sizes) > 1:
            raise refusal("several_projects", f"{path} holds several projects", advice)
        return next(iter(sizes), "")
    if alike := [name for name in sizes if name.casefold() == wanted.strip().casefold()]:
        return wanted if wanted in alike else alike[0]  # two names may differ only in letter case
    problem = f"{path} has no project called '{wanted[:_QUOTED_NAME]}'"
    raise refusal("unknown_project", problem, advice)


def _record(row: Row, number: int) -> Record:
    fields = LooseFields(row)
    record = Record(f"row {fields.text('id') or number}")
    fields.drop(*_BOOKKEEPING)
    record.date = fields.date("createdat")
    record.store_day = clear_date(fields.date("updatedat"))
    record.tags = fields.tags()
    record.branch = fields.text("branch")
    row_type = fields.text("type")
    if row_type.lower() in _KINDS:
        record.kind = _KINDS[row_type.lower()]
    else:
        record.kind = "note"
        fields.rest["type"] = row_type  # so that it stays with the text
        record.remarks.append("its type is unknown, so it became a note")
    if content := fields.text("content"):
        record.text = fields.after(content)
    return record


def _read_rows(path: Path) -> list[Row]:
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
