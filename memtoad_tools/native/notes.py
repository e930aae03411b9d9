"""Reading native memory notes: YAML front matter, and then the text."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM, one_line, with_newline
from memtoad.text.markdown import split_front_matter
from memtoad_tools.native import layout

SOURCE_FIELD = "memtoad_source"
_PROSE_WITH_HASH = re.compile(r"(?mi)^((?:name|description): +)([^\s\"'|>].* #.*)$")
_IN_QUOTES = re.compile(r"^([\"'])(.*)\1$")
_FIELD = re.compile(r"[ \t]*([\w-]+)[ \t]*:(.*)")


@dataclass(frozen=True)
class NativeNote:
    """One note. `fields` is the rest of its front matter, with `metadata` merged in.

    A note that cannot be read has only its name and path, and says why in `problem`.
    """

    path: str
    name: str
    description: str = ""
    type: str = ""
    body: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str = ""

    @property
    def mirrored(self) -> bool:
        """Whether `native sync` wrote this note from the diary."""
        return SOURCE_FIELD in self.fields


def read_notes(folder: str | os.PathLike[str]) -> list[NativeNote]:
    """Return a folder's notes by file name, without index, hubs, archive or conflict copies."""
    names = layout.list_files(os.fspath(folder))
    return [read_note(os.path.join(folder, name)) for name in names if layout.role(name) == "note"]


def read_note(path: str) -> NativeNote:
    """Read one note, however broken it is."""
    try:
        return parse_note(path, files.read_text(path) or "")
    except MemtoadError as error:
        return NativeNote(path, _stem(path), problem=error.message)


def parse_note(path: str, text: str) -> NativeNote:
    """Read a note's text. Front matter is optional."""
    body = with_newline(text.removeprefix(BOM)).lstrip()
    fields = {}
    if body.startswith("---"):  # to the host, TOML between `+++` lines is part of the text
        document = split_front_matter(body)
        fields = _fields(document.fields)
        body = document.body
    name = _take(fields, "name") or _stem(path)
    description = _take(fields, "description")
    kind = _take(fields, "type").lower()
    return NativeNote(path, name, description, kind, body.strip(), fields)


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _take(fields: dict[str, Any], name: str) -> str:
    """Remove a text field, in whatever letter case, and return its value."""
    for key, value in fields.items():
        if key.lower() == name and isinstance(value, str):
            return one_line(fields.pop(key))
    return ""


def _fields(front: str) -> dict[str, Any]:
    fields = _as_yaml(front)
    if not isinstance(fields, dict):
        return _loose_fields(front)
    nested = next((key for key in fields if key.lower() == "metadata"), None)
    if nested and isinstance(fields[nested], dict):
        for key, value in fields.pop(nested).items():
            # On a clash both values are kept, but the nested type is the one that the host writes.
            if key in fields and key != "type":
                key = f"{nested}.{key}"
            fields[key] = value
    return fields


def _as_yaml(front: str) -> object:
    """Return the parsed front matter, or None if it cannot safely be read as YAML."""
    # Models write prose here, and YAML would drop what follows the `#` in `Fixed in PR #12`.
    quoted = _PROSE_WITH_HASH.sub(_quote, front)
    try:
        if "*" in quoted and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(quoted)):
            return None  # aliases could expand without bound
        return yaml.load(quoted, yaml.BaseLoader)  # this loader keeps `no` and `1.10` as text
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None


def _quote(found: re.Match[str]) -> str:
    return found[1] + "'" + found[2].replace("'", "''") + "'"


def _loose_fields(front: str) -> dict[str, Any]:
    """Read `key: value` lines that are not YAML, such as `description: Rule: never push`."""
    lines: dict[str, list[str]] = {}
    name = "front_matter"  # for text above the first key
    for line in filter(str.strip, front.split("\n")):
        if found := _FIELD.fullmatch(line):
            name, line = found.groups()
        lines.setdefault(name, []).append(line.strip())
    values = {name: " ".join(parts).strip() for name, parts in lines.items()}
    return {name: _IN_QUOTES.sub(r"\2", text) for name, text in values.items() if text}
