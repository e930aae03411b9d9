"""The detectors: everything that can be wrong with a memory folder."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtoad.findings import Finding, Level
from memtoad.text import markdown
from memtoad.text.lines import with_newline
from memtoad_tools.native import layout
from memtoad_tools.native.layout import INDEX
from memtoad_tools.native.loading import HOST_LINES, HOST_UNITS
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.pins import pinned
from memtoad_tools.native.pointers import LONGEST

Unit = Literal["bytes", "lines"]


class SizeLimits(NamedTuple):
    """A warning past `soft`, an error past `hard`. Both leave room below the host's cut."""

    soft: int
    hard: int


BUDGETS: dict[Unit, SizeLimits] = {
    "bytes": SizeLimits(15_000, 20_000),
    "lines": SizeLimits(110, 135),
}


def measure(memory: Memory) -> dict[Unit, int]:
    """Return the size of the index."""
    return {"bytes": len(memory.listings.get(INDEX, "").encode()), "lines": memory.load.lines}


def check(memory: Memory, pins: list[str]) -> list[Finding]:
    """Run every detector. A finding's `subject` is the file that a pointer leads to."""
    return [
        *_budgets(memory),
        *_cut_off(memory),
        *_long(memory),
        *_orphans(memory),
        *_dead(memory),
        *_duplicates(memory),
        *_conflicts(memory),
        *_unreadable(memory),
        *_pins(memory, pins),
    ]


def _budgets(memory: Memory) -> Iterator[Finding]:
    if INDEX not in memory.listings:
        message = "the index is missing, so nothing loads. Create it under exactly this name."
        yield Finding("error", "no_index", message, INDEX)
    advice = "Move related pointers into hubs with `native fold`."
    for unit, size in measure(memory).items():
        budget = BUDGETS[unit]
        if size > budget.hard:
            message = f"{size} {unit} is over the hard budget of {budget.hard}. {advice}"
            yield Finding("error", f"{unit}_budget", message, INDEX)
        elif size > budget.soft:
            message = f"{size} {unit} is over the soft budget of {budget.soft}. {advice}"
            yield Finding("warning", f"{unit}_budget", message, INDEX)


def _cut_off(memory: Memory) -> Iterator[Finding]:
    if (cut := memory.load.cut) is None:
        return
    line = with_newline(memory.listings[INDEX][:cut]).count("\n") + 1
    message = (
        f"Claude Code cuts the index off here, at {HOST_LINES} lines or {HOST_UNITS} characters. "
        "Make what is above shorter."
    )
    yield Finding("error", "cut_off", message, INDEX, line)
    for pointer in memory.pointers[INDEX]:
        if pointer.start >= cut:
            target = memory.resolve(pointer.links[0])
            message = f"the pointer to {target} is past the cut."
            yield Finding("error", "past_cut", message, INDEX, pointer.line, target)


def _long(memory: Memory) -> Iterator[Finding]:
    for pointer in memory.pointers.get(INDEX, []):
        if len(pointer.text) > LONGEST:
            target = memory.resolve(pointer.links[0])
            message = (
                f"the pointer to {target} is too long: {len(pointer.text)} characters, where "
                f"{LONGEST} is the limit. Move the detail into the note."
            )
            yield Finding("error", "long_pointer", message, INDEX, pointer.line, target)


def _orphans(memory: Memory) -> Iterator[Finding]:
    message = "an orphan: no pointer leads to it from the index or the archive. Run `native cover`."
    for name in memory.orphans():
        yield Finding("error", "orphan", message, name)


def _dead(memory: Memory) -> Iterator[Finding]:
    for file, pointers in memory.pointers.items():
        for pointer in pointers:
            for target in sorted(memory.targets([pointer])):
                if not memory.exists(target):
                    near = memory.find(target)
                    advice = f"Spell it {near}." if near else "Correct the link, or remove it."
                    message = f"a dead pointer: {target} does not exist. {advice}"
                    yield Finding("error", "dead_pointer", message, file, pointer.line, target)


def _duplicates(memory: Memory) -> Iterator[Finding]:
    for target, (first, *others) in memory.pointing_at.items():
        for other in others:
            # Only the index costs tokens in every session.
            level: Level = "error" if other.file == INDEX else "warning"
            message = f"a duplicate: {first.file}:{first.line} lists {target} too. Keep one line."
            yield Finding(level, "duplicate", message, other.file, other.line, target)


def _conflicts(memory: Memory) -> Iterator[Finding]:
    for name in sorted(memory.names):
        if layout.role(name) == "conflict":
            message = "a sync conflict. Merge it into the original, then move it out of the folder."
            yield Finding("error", "sync_conflict", message, name)
    message = "a sync conflict: it holds conflict markers. Merge the two sides."
    for name, text in memory.listings.items():
        if lines := markdown.conflict_lines(text):
            yield Finding("error", "sync_conflict", message, name, lines[0])
    for name, note in memory.notes.items():
        if markdown.conflict_lines(note.body):
            yield Finding("error", "sync_conflict", message, name)


def _unreadable(memory: Memory) -> Iterator[Finding]:
    for name, note in memory.notes.items():
        if note.problem:
            yield Finding("error", "unreadable", note.problem, name)


def _pins(memory: Memory, pins: list[str]) -> Iterator[Finding]:
    message = f"pinned, but missing from the loaded part of {INDEX}. Move its pointer there."
    for name in sorted(pinned(memory, pins) - memory.loaded):
        yield Finding("error", "missing_pin", message, name)
