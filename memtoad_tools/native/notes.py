"""Reading native memory notes: YAML front matter, and then the text."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import BOM, one_line, with_newline
from memtoad_tools.native import layout

SOURCE_FIELD = "memtoad_source"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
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
    text = with_newline(text.removeprefix(BOM))
    front = _FRONT_MATTER.match(text)
    fields = _fields(front[1]) if front else {}
    name, description, kind = (_take(fields, key) for key in ("name", "description", "type"))
    body = text[front.end() if front else 0 :].strip()
    return NativeNote(path, name or _stem(path), description, kind.lower(), body, fields)


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _take(fields: dict[str, Any], name: str) -> str:
    keys = [key for key in fields if key.lower() == name and isinstance(fields[key], str)]
    return one_line(fields.pop(keys[0])) if keys else ""


def _fields(front: str) -> dict[str, Any]:
    # Models write prose here, and YAML would drop what follows the `#` in `Fixed in PR #12`.
    quoted = re.sub(r"(?mi)^((?:name|description): +)([^\s\"'|>].* #.*)$", _quote, front)
    try:
        # The base loader keeps `no` and `1.10` as text. Aliases could expand without bound.
        aliased = "*" in quoted and any(isinstance(t, yaml.AliasToken) for t in yaml.scan(quoted))
        fields = None if aliased else yaml.load(quoted, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return _loose_fields(front)
    nested = next((key for key in fields if key.lower() == "metadata"), None)
    if nested and isinstance(fields[nested], dict):
        for key, value in fields.pop(nested).items():
            if key in fields and key != "type":
                key = f"{nested}.{key}"
            fields[key] = value
    return fields


def _quote(found: re.Match[str]) -> str:
    return found[1] + "'" + found[2].replace("'", "''") + "'"


def _loose_fields(front: str) -> dict[str, Any]:
    """Read `key: value` lines that are not YAML, such as `description: Rule: never push`."""
    lines: dict[str, list[str]] = {}
    name = "front_matter"
    for line in filter(str.strip, front.split("\n")):
        if found := _FIELD.fullmatch(line):
            name, line = found[1], found[2]
        lines.setdefault(name, []).append(line.strip())
    values = {name: " ".join(parts).strip() for name, parts in lines.items()}
    return {name: re.sub(r"^([\"'])(.*)\1$", r"\2", text) for name, text in values.items() if text}
