"""Momento: one SQLite table for all projects."""

import os
from collections import Counter
from pathlib import Path

from memtoad.text.lines import one_line
from memtoad_tools.importers.parsing import store_files
from memtoad_tools.importers.parsing.fields import LooseFields, as_text
from memtoad_tools.importers.readers.momento_database import Row, read_rows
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


def usual_place(root: Path) -> Path:
    """Return Momento's database, which is the same for every project."""
    return Path(os.path.expanduser(os.environ.get("MOMENTO_DB") or "~/.momento/knowledge.db"))


def read(path: Path, project: str | None = None) -> list[Record]:
    """Return every row. Those of other projects are skipped; those of no project apply to all."""
    database = store_files.child(path, "knowledge.db") if path.is_dir() else path
    if not database:
        raise refusal("wrong_kind", f"{path} has no knowledge.db", "Give the database's path.")
    rows = sorted(read_rows(database), key=lambda row: as_text(row.get("created_at")))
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
    if wanted in sizes:  # first, since two names may differ only in their letter case
        return wanted
    for name in sizes:
        if name.casefold() == wanted.strip().casefold():
            return name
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
