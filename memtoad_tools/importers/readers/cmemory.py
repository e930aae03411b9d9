"""cmemory: `lessons.json` and `profile.json`."""

from pathlib import Path

from memtoad_tools.importers.readers import store_files
from memtoad_tools.importers.readers.fields import LooseFields, bare_key
from memtoad_tools.importers.records import Record, RecordKind, refusal, skipped

PLACE = ".claude/cmemory"
_LESSONS = "lessons.json"
_BOOKKEEPING = ("id", "embedding", "source")
_ADVICE = f"Give the folder that holds {_LESSONS}, usually {PLACE}."


def files_of(folder: Path) -> list[Path]:
    """Return those of the store's two files that a folder has."""
    found = [store_files.child(folder, name) for name in (_LESSONS, "profile.json")]
    return [file for file in found if file]


def read(path: Path) -> list[Record]:
    """Return the lessons and the profile of a folder, or those of one of its files."""
    if path.is_file():
        return _file_records(path)
    folder = store_files.nested_store(path, PLACE)
    if not files_of(folder) and any(folder.iterdir()):
        raise refusal("wrong_kind", f"{path} is not a cmemory store", _ADVICE)
    return [record for file in files_of(folder) for record in _file_records(file)]


def _file_records(path: Path) -> list[Record]:
    if ".json" not in path.name.lower():  # anywhere in the name, for `lessons.json.bak`
        raise refusal("wrong_kind", f"{path} is not a JSON file", _ADVICE)
    value = store_files.read_json(path)
    if not value:
        return []
    if path.name.lower() != _LESSONS and _has_content(value):  # a profile, under any name
        return [_record(path.name, "profile", value)]
    if isinstance(value, dict):
        value = LooseFields(value).take("lessons")
    if not isinstance(value, list) or not any(map(_has_content, value)):
        raise refusal("wrong_kind", f"{path} holds neither cmemory lessons nor a profile", _ADVICE)
    return [_record(f"{path.name} #{n}", "lesson", item) for n, item in enumerate(value, 1)]


def _has_content(value: object) -> bool:
    return isinstance(value, dict) and "content" in map(bare_key, value)


def _record(source: str, kind: RecordKind, value: object) -> Record:
    if not isinstance(value, dict | str):
        return skipped(source, "it is neither an object nor text")
    fields = LooseFields(value, "content")
    fields.drop(*_BOOKKEEPING)
    # Both are taken, so that neither is left over as an unknown field.
    created = fields.date("createdat")
    updated = fields.date("updatedat")
    record = Record(source, kind, date=created or updated)
    record.why = fields.text("why")
    record.tags = fields.tags()
    if content := fields.text("content"):
        record.text = fields.after(content)
    return record
