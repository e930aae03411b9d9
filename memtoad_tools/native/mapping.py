"""The fold mapping: which pointers go into which hub."""

import re
import sys
from dataclasses import dataclass

from pydantic import Field

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.text.lines import one_line
from memtoad_tools.controls import without_controls
from memtoad_tools.native import layout
from memtoad_tools.native.json_input import HandWritten, JsonInput, Strings

_EXAMPLE = '{"hubs": {"hub-db.md": {"title": "Database", "hook": "locks", "slugs": ["db-locks"]}}}'
_LONGEST_NAME = 80
_HUB_NAME = re.compile(rf"[\w .+&-]{{8,{_LONGEST_NAME}}}")  # `hub-x.md` has 8 characters


class _HubFields(HandWritten, frozen=True):
    title: str = ""
    hook: str = ""
    slugs: Strings = Field(min_length=1)


# Keys are not stripped here: two that differ only in white space would become one, in silence.
class _MappingFile(HandWritten, frozen=True, str_strip_whitespace=False):
    hubs: dict[str, _HubFields] = Field(min_length=1)
    hub_section_marker: str = ""


@dataclass(frozen=True)
class Hub:
    """A hub's file name, the words of its line in the index, and the notes that it takes."""

    name: str
    title: str
    hook: str
    slugs: list[str]


@dataclass(frozen=True)
class FoldMapping:
    """`marker` is the index's heading for hub lines, or empty to have it found."""

    hubs: list[Hub]
    marker: str


def read_mapping(path: str) -> FoldMapping:
    """Read a mapping from a file, or from standard input for `-`."""
    if path == "-":
        return parse_mapping(sys.stdin.buffer.read(), "The mapping")
    data = files.read_bytes(path)
    if data is None:
        raise MemtoadError("bad_mapping", f"{path} does not exist. Name the mapping's JSON file.")
    return parse_mapping(data, path)


def parse_mapping(data: bytes, path: str) -> FoldMapping:
    """Read a mapping, or refuse it with the field that is wrong."""
    source = JsonInput(path, "bad_mapping", _EXAMPLE)
    written = source.parse(_MappingFile, data)
    hubs = []
    for hub_name, fields in written.hubs.items():
        name = _file_name(source, hub_name)
        hubs.append(Hub(name, _line(fields.title), _line(fields.hook), fields.slugs))
    if len({layout.key(hub.name) for hub in hubs}) < len(hubs):
        raise source.error("two hubs share one file name")
    return FoldMapping(hubs, _line(written.hub_section_marker))


def _line(text: str) -> str:
    """JSON can spell a NUL, which would make the index unreadable."""
    return one_line(without_controls(text))


def _file_name(source: JsonInput, hub_name: str) -> str:
    file = hub_name.strip()
    if not file.lower().endswith(".md"):
        file += ".md"
    if layout.role(file) != "hub" or not _HUB_NAME.fullmatch(file):
        raise source.error(
            f"'{hub_name[:_LONGEST_NAME]}' is not a hub's file name, which is hub-TOPIC.md"
        )
    return file
