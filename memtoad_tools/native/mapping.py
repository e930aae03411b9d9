"""The fold mapping: which pointers go into which hub."""

import re
import sys
from dataclasses import dataclass

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import one_line
from memtoad_tools.native import layout
from memtoad_tools.native.json_input import JsonInput

_EXAMPLE = '{"hubs": {"hub-db.md": {"title": "Database", "hook": "locks", "slugs": ["db-locks"]}}}'


@dataclass(frozen=True)
class Hub:
    """A hub's file name, the words of its line in the index, and the notes that it takes."""

    name: str
    title: str
    hook: str
    slugs: list[str]


@dataclass(frozen=True)
class Mapping:
    """`marker` is the index's heading for hub lines, or empty to have it found."""

    hubs: list[Hub]
    marker: str


def read_mapping(path: str) -> Mapping:
    """Read a mapping from a file, or from standard input for `-`."""
    data = sys.stdin.buffer.read() if path == "-" else files.read_bytes(path)
    if data is None:
        raise MemtoadError("bad_mapping", f"{path} does not exist. Name the mapping's JSON file.")
    return parse_mapping(data, "The mapping" if path == "-" else path)


def parse_mapping(data: bytes, name: str) -> Mapping:
    """Validate a mapping's shape."""
    source = JsonInput(data, name, "bad_mapping", _EXAMPLE)
    if not source.top.get("hubs"):
        raise source.error("it names no hubs, so it is not a fold mapping")
    hubs = [_hub(source, *item) for item in source.table(source.top["hubs"], "hubs").items()]
    if len({layout.key(hub.name) for hub in hubs}) < len(hubs):
        raise source.error("two hubs share one file name")
    marker = one_line(source.text(source.top.get("hub_section_marker"), "hub_section_marker"))
    return Mapping(hubs, marker)


def _hub(source: JsonInput, name: str, value: object) -> Hub:
    file = name.strip() if name.strip().lower().endswith(".md") else f"{name.strip()}.md"
    if layout.role(file) != "hub" or not re.fullmatch(r"[\w .+&-]{8,80}", file):
        raise source.error(f"'{name[:80]}' is not a hub's file name, which is hub-TOPIC.md")
    fields = source.fields(value, name)
    slugs = source.texts(fields.get("slugs"), f"{name}.slugs")
    if not slugs:
        raise source.error(f"{name} has no slugs")
    title, hook = (source.text(fields.get(key), f"{name}.{key}") for key in ("title", "hook"))
    return Hub(file, title, hook, slugs)
