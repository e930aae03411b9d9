"""Moving pointers out of the index and into hubs, word for word."""

import re
from dataclasses import replace

from memtoad.errors import MemtoadError
from memtoad_tools.native import layout
from memtoad_tools.native.layout import INDEX
from memtoad_tools.native.listing_edits import HEADING, ListingEdits, headings, with_section
from memtoad_tools.native.loading import load
from memtoad_tools.native.mapping import FoldMapping, Hub
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.pins import pinned
from memtoad_tools.native.pointers import LONGEST, Pointer, write_pointer
from memtoad_tools.native.writing import MemoryChange

_DEFAULT_HEADING = "## 🗂 Hubs"
_NAMES_SHOWN = 5


def fold(memory: Memory, mapping: FoldMapping, pins: list[str]) -> MemoryChange:
    """Plan the moves, or refuse all of them."""
    hubs = [replace(hub, name=memory.find(hub.name) or hub.name) for hub in mapping.hubs]
    heading = _hub_heading(memory, mapping.marker)
    destinations = _destinations(memory, hubs)
    edits = ListingEdits(memory)
    reworded = []
    for hub in hubs:
        if _reword(memory, edits, hub):
            reworded.append(hub.name)
    moved = _move(memory, edits, destinations)
    texts = edits.texts()
    texts |= _link_hubs(memory.after(texts), hubs, heading)
    _require_reachable(memory, memory.after(texts), set(destinations), pins)
    lines = [f"Fold {len(names)} into {hub}: {', '.join(names)}." for hub, names in moved.items()]
    lines += [f"Give {hub} the mapping's title and hook." for hub in reworded]
    if heading in texts.get(INDEX, "") and heading not in memory.listings.get(INDEX, ""):
        lines.append(f"Add the section '{heading}' to {INDEX}.")
    if done := sorted(set(destinations).difference(*moved.values())):
        lines.append(f"Already folded: {', '.join(done)}.")
    return MemoryChange(texts, {"folded": moved, "already_folded": done}, lines)


def _destinations(memory: Memory, hubs: list[Hub]) -> dict[str, Hub]:
    found: dict[str, Hub] = {}
    for hub in hubs:
        for slug in hub.slugs:
            name = memory.find(slug)
            if not name or layout.role(name) not in ("note", "hub") or name == hub.name:
                raise _refusal("not_found", f"'{slug}' is not a note in {memory.folder}")
            if found.setdefault(name, hub) is not hub:
                raise _refusal("bad_mapping", f"{name} is in {found[name].name} and in {hub.name}")
    return found


def _move(
    memory: Memory, edits: ListingEdits, destinations: dict[str, Hub]
) -> dict[str, list[str]]:
    moved: dict[str, list[str]] = {}
    for name, hub in destinations.items():
        pointers = memory.pointing_at.get(name, [])
        if not pointers:
            cause = f"{name} has no pointer of its own to move, so it would be unreachable"
            raise _refusal(
                "unreachable", cause, "Add one first; `native cover` does so for orphans"
            )
        there = {_wording(memory, pointer) for pointer in pointers if pointer.file == hub.name}
        leaving = [pointer for pointer in pointers if pointer.file != hub.name]
        for pointer in leaving:
            text = edits.remove(pointer)
            if _wording(memory, pointer) not in there:
                edits.add(hub.name, text, _title(hub))
            there.add(_wording(memory, pointer))
        if leaving:
            moved.setdefault(hub.name, []).append(name)
    return moved


def _wording(memory: Memory, pointer: Pointer) -> tuple[str, ...]:
    """Two pointers that differ only in white space are the same one."""
    return tuple(memory.listings[pointer.file][pointer.start : pointer.end].split())


def _title(hub: Hub) -> str:
    return hub.title or layout.stem(hub.name)[len("hub-") :]


def _hub_line(hub: Hub) -> str:
    line = write_pointer(_title(hub), hub.name, hub.hook, shorten=False)
    if len(line) > LONGEST:
        cause = f"the line for {hub.name} would have {len(line)} characters, over {LONGEST}"
        raise _refusal("bad_mapping", cause, "Shorten its hook")
    return line


def _reword(memory: Memory, edits: ListingEdits, hub: Hub) -> bool:
    """A hub that takes in a new subject needs new words on the one line that it already has."""
    pointers = [p for p in memory.pointing_at.get(hub.name, []) if p.file == INDEX]
    if not (hub.title and hub.hook and pointers) or len(pointers[0].links) > 1:
        return False
    if hub.title in pointers[0].text and pointers[0].text.endswith(hub.hook):
        return False
    edits.reword(pointers[0], _hub_line(hub))
    return _hub_line(hub) != pointers[0].text


def _link_hubs(memory: Memory, hubs: list[Hub], heading: str) -> dict[str, str]:
    live = [file for file in memory.pointers if layout.role(file) != "archive"]
    linked = memory.linked_from(live)
    lines = [_hub_line(hub) for hub in hubs if hub.name not in linked]
    if not lines:
        return {}
    index = memory.listings.get(INDEX, "")
    text = with_section(index, heading, lines)
    if load(text).cut is not None:  # at the end, the host would not load the new lines
        text = with_section(index, heading, lines, on_top=True)
    return {INDEX: text}


def _hub_heading(memory: Memory, marker: str) -> str:
    """Return the heading that hub lines go under, never a second one beside an existing one."""
    found = headings(memory.listings.get(INDEX, ""))
    for _, text in found:
        if marker and _plain(text) == _plain(marker):
            return text
    existing = _section_with_hubs(memory, found)
    if existing and marker:
        cause = f"{INDEX} has no heading '{marker}', and keeps its hubs under '{existing}'"
        raise _refusal("marker_mismatch", cause, "Use that as hub_section_marker, or leave it out")
    heading = existing or marker or _DEFAULT_HEADING
    return heading if HEADING.match(heading) else f"## {heading}"


def _section_with_hubs(memory: Memory, found: list[tuple[int, str]]) -> str:
    """Return the heading that says "hubs", or else the one above a hub's line, or nothing."""
    for _, text in found:
        if re.search(r"(?i)\bhubs\b", text):
            return text
    for pointer in memory.pointers.get(INDEX, []):
        target = memory.resolve(pointer.links[0])
        # `sync` keeps its own hubs in its own section.
        if layout.role(target) == "hub" and not target.startswith("hub-memtoad-"):
            above = [text for start, text in found if start < pointer.start]
            if above and above[-1].startswith("##"):  # the file's title is no section
                return above[-1]
    return ""


def _plain(heading: str) -> list[str]:
    # Editors add or drop the invisible selector that follows an emoji.
    return heading.replace("\ufe0f", "").lstrip("#").casefold().split()


def _require_reachable(before: Memory, after: Memory, folded: set[str], pins: list[str]) -> None:
    if lost := (before.reachable() | folded) - after.reachable():
        raise _refusal("unreachable", f"{_some(lost)} would become unreachable")
    if lost := before.reachable(within_cut=True) - after.reachable(within_cut=True):
        cause = f"{_some(lost)} would become unreachable, past the point where {INDEX} is cut off"
        raise _refusal("unreachable", cause, "Fold more at once, or move the hubs' section up")
    if lost := (pinned(before, pins) & (before.loaded | folded)) - after.loaded:
        raise _refusal("pinned", f"{_some(lost)} is pinned, and has to stay in {INDEX}")


def _some(names: set[str]) -> str:
    shown = ", ".join(sorted(names)[:_NAMES_SHOWN])
    if len(names) > _NAMES_SHOWN:
        return f"{shown} and {len(names) - _NAMES_SHOWN} more"
    return shown


def _refusal(code: str, cause: str, advice: str = "Correct the mapping") -> MemtoadError:
    return MemtoadError(code, f"Nothing was folded: {cause}. {advice}.")
