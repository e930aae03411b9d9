"""cmemory: `lessons.json` and `profile.json`."""

from pathlib import Path
from typing import Any

from memtoad_tools.importers import sources
from memtoad_tools.importers.fields import Fields, as_fields, bare_key
from memtoad_tools.importers.records import Kind, Record, refusal, skipped

_ADVICE = "Give the folder that holds lessons.json, usually .claude/cmemory."


def read(path: Path) -> list[Record]:
    """Return the lessons and the profile of a folder, or those of one of its files."""
    folder = sources.nested_store(path, "cmemory")
    found = [sources.child(folder, name) for name in ("lessons.json", "profile.json")]
    paths = [path] if path.is_file() else list(filter(None, found))
    if not paths and any(folder.iterdir()):
        raise refusal("wrong_kind", f"{path} is not a cmemory store", _ADVICE)
    return [record for file in paths for record in _file_records(file)]


def _file_records(path: Path) -> list[Record]:
    if ".json" not in path.name.lower():
        raise refusal("wrong_kind", f"{path} is not a JSON file", _ADVICE)
    value = sources.read_json(path)
    if not value:
        return []
    if path.name.lower() != "lessons.json" and _has_content(value):
        return [_record(path.name, "profile", value)]
    if isinstance(value, dict):
        value = Fields(value).take("lessons")
    if not isinstance(value, list) or not any(map(_has_content, value)):
        raise refusal("wrong_kind", f"{path} holds neither cmemory lessons nor a profile", _ADVICE)
    return [_record(f"{path.name} #{n}", "lesson", item) for n, item in enumerate(value, 1)]


def _has_content(value: Any) -> bool:
    return isinstance(value, dict) and "content" in map(bare_key, value)


def _record(source: str, kind: Kind, value: Any) -> Record:
    if not isinstance(value, dict | str):
        return skipped(source, "it is neither an object nor text")
    fields = as_fields(value, "content")
    fields.drop("id", "embedding", "source")
    record = Record(source, kind, why=fields.text("why"), tags=fields.tags())
    created, updated = fields.date("createdat"), fields.date("updatedat")
    record.date = created or updated
    content = fields.text("content")
    record.text = content and fields.after(content)
    return record
