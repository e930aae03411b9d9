"""Giving every orphan a pointer in the archive, in the note's own words."""

from memtoad_tools.native import layout
from memtoad_tools.native.layout import ARCHIVE
from memtoad_tools.native.listing_edits import ListingEdits, headings
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.pointers import write_pointer
from memtoad_tools.native.writing import MemoryChange


def cover(memory: Memory) -> MemoryChange:
    """Plan the missing pointers. A lost hub gets one, which brings back all that it lists."""
    edits = ListingEdits(memory)
    orphans = memory.orphans()
    hubs = [name for name in orphans if name in memory.listings]
    listed = memory.linked_from(hubs)
    covered = [name for name in orphans if name in hubs or name not in listed]
    archive = memory.find(ARCHIVE) or ARCHIVE
    for name in covered:
        edits.add(archive, _pointer(memory, name))
    lines = [f"Cover {name} in {archive}." for name in covered]
    return MemoryChange(edits.texts(), {"covered": covered}, lines or ["There are no orphans."])


def _pointer(memory: Memory, name: str) -> str:
    if note := memory.notes.get(name):
        first_line = note.body.partition("\n")[0].lstrip("# ")
        return write_pointer(note.name, name, note.description or first_line)
    titles = [heading.lstrip("# ") for _, heading in headings(memory.listings[name])]
    return write_pointer(layout.stem(name), name, titles[0] if titles else "")
