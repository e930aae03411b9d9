"""Momento: one SQLite table for all projects."""

from collections import Counter
from pathlib import Path

from memtoad.text.lines import one_line
from memtoad_tools.importers import sources
from memtoad_tools.importers.fields import Fields, as_text
from memtoad_tools.importers.momento_database import Row, read_rows
from memtoad_tools.importers.records import Kind, Record, refusal

_KINDS: dict[str, Kind] = {
    "decision": "decision",
    "gotcha": "lesson",
    "pattern": "lesson",
    "plan": "open item",
    "session_state": "note",
}
_BOOKKEEPING = "id contenthash projectid projectname sourcetype confidence".split()


def read(path: Path, project: str | None = None) -> list[Record]:
    """Return every row. Those of other projects are skipped; those of no project apply to all."""
    database = sources.child(path, "knowledge.db") if path.is_dir() else path
    if not database:
        raise refusal("wrong_kind", f"{path} has no knowledge.db", "Give the database's path.")
    rows = sorted(read_rows(database), key=lambda row: as_text(row.get("created_at")))
    owners = _owners(rows)
    chosen = _chosen(database, Counter(filter(None, owners)), project) if rows else ""
    records = []
    for number, (row, owner) in enumerate(zip(rows, owners, strict=True), 1):
        record = _record(row, number)
        if owner and owner != chosen:
            record.settle("skipped", f"it belongs to the project {owner}")
        records.append(record)
    return records


def _owners(rows: list[Row]) -> list[str]:
    """Name each row's project. One name can have several ids, as each origin URL has its own."""
    pairs = [(as_text(row.get("project_id")), as_text(row.get("project_name"))) for row in rows]
    names = {key: name for key, name in pairs if key and name}
    return [one_line(name or names.get(key, key[:12])) for key, name in pairs]


def _chosen(path: Path, sizes: Counter[str], wanted: str | None) -> str:
    if wanted is None and len(sizes) < 2:
        return next(iter(sizes), "")
    alike = [name for name in sizes if name.casefold() == (wanted or "").strip().casefold()]
    if alike:
        return wanted if wanted in alike else alike[0]
    listing = ", ".join(f"{name} ({size})" for name, size in sizes.most_common())
    advice = f"Choose with --project NAME from: {listing}." if sizes else "Leave --project out."
    if wanted is None:
        raise refusal("several_projects", f"{path} holds several projects", advice)
    raise refusal("unknown_project", f"{path} has no project called '{wanted[:100]}'", advice)


def _record(row: Row, number: int) -> Record:
    fields = Fields(row)
    record = Record(f"row {fields.text('id') or number}")
    fields.drop(*_BOOKKEEPING)
    kind, content = fields.text("type"), fields.text("content")
    record.date, record.store_date = fields.date("createdat"), fields.date("updatedat")
    record.tags, record.branch = fields.tags(), fields.text("branch")
    record.kind = _KINDS.get(kind.lower(), "note")
    if kind.lower() not in _KINDS:
        fields.rest["type"] = kind
        record.remarks.append("its type is unknown, so it became a note")
    record.text = content and fields.after(content)
    return record
