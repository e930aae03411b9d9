"""The detectors: everything that can be wrong with a memory folder."""

from collections.abc import Iterator
from dataclasses import dataclass

from memtoad.text import markdown
from memtoad.text.lines import with_newline
from memtoad_tools.native import layout
from memtoad_tools.native.layout import INDEX
from memtoad_tools.native.loading import HOST_LINES, HOST_UNITS
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.pins import pinned
from memtoad_tools.native.pointers import LONGEST

# A warning past the first number, a fault past the second. Both leave room below the host's cut.
BUDGETS = {"bytes": (15_000, 20_000), "lines": (110, 135)}


@dataclass(frozen=True)
class Finding:
    """One `fault` or `warning`. `target` is the file that a pointer leads to."""

    level: str
    code: str
    file: str
    line: int | None
    message: str
    target: str | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.level}: {self.message}"


def measure(memory: Memory) -> dict[str, int]:
    """Return the size of the index, in the units of `BUDGETS`."""
    return {"bytes": len(memory.listings.get(INDEX, "").encode()), "lines": memory.load.lines}


def check(memory: Memory, pins: list[str]) -> list[Finding]:
    """Run every detector."""
    detectors = (_budgets, _cut_off, _long, _orphans, _dead, _duplicates, _conflicts, _unreadable)
    return [*(found for detect in detectors for found in detect(memory)), *_pins(memory, pins)]


def _budgets(memory: Memory) -> Iterator[Finding]:
    if INDEX not in memory.listings:
        message = "the index is missing, so nothing loads. Create it under exactly this name."
        yield Finding("fault", "no_index", INDEX, None, message)
    for unit, size in measure(memory).items():
        soft, hard = BUDGETS[unit]
        if size > soft:
            level, kind, limit = (
                ("fault", "hard", hard) if size > hard else ("warning", "soft", soft)
            )
            message = (
                f"{size} {unit} is over the {kind} budget of {limit}. "
                "Move related pointers into hubs with `native fold`."
            )
            yield Finding(level, f"{unit}_budget", INDEX, None, message)


def _cut_off(memory: Memory) -> Iterator[Finding]:
    if (cut := memory.load.cut) is None:
        return
    line = with_newline(memory.listings[INDEX][:cut]).count("\n") + 1
    message = (
        f"Claude Code cuts the index off here, at {HOST_LINES} lines or {HOST_UNITS} characters. "
        "Make what is above shorter."
    )
    yield Finding("fault", "cut_off", INDEX, line, message)
    for pointer in memory.pointers[INDEX]:
        if pointer.start >= cut:
            target = memory.resolve(pointer.links[0])
            message = f"the pointer to {target} is past the cut."
            yield Finding("fault", "past_cut", INDEX, pointer.line, message, target)


def _long(memory: Memory) -> Iterator[Finding]:
    for pointer in memory.pointers.get(INDEX, []):
        if len(pointer.text) > LONGEST:
            target = memory.resolve(pointer.links[0])
            message = (
                f"the pointer to {target} is too long: {len(pointer.text)} characters, where "
                f"{LONGEST} is the limit. Move the detail into the note."
            )
            yield Finding("fault", "long_pointer", INDEX, pointer.line, message, target)


def _orphans(memory: Memory) -> Iterator[Finding]:
    message = "an orphan: no pointer leads to it from the index or the archive. Run `native cover`."
    for name in memory.orphans():
        yield Finding("fault", "orphan", name, None, message)


def _dead(memory: Memory) -> Iterator[Finding]:
    for file, pointers in memory.pointers.items():
        for pointer in pointers:
            for target in sorted(memory.targets([pointer])):
                if not memory.exists(target):
                    near = memory.find(target)
                    advice = f"Spell it {near}." if near else "Correct the link, or remove it."
                    message = f"a dead pointer: {target} does not exist. {advice}"
                    yield Finding("fault", "dead_pointer", file, pointer.line, message, target)


def _duplicates(memory: Memory) -> Iterator[Finding]:
    for target, (first, *others) in memory.pointing_at.items():
        for other in others:
            level = "fault" if other.file == INDEX else "warning"  # only the index costs tokens
            message = f"a duplicate: {first.file}:{first.line} lists {target} too. Keep one line."
            yield Finding(level, "duplicate", other.file, other.line, message, target)


def _conflicts(memory: Memory) -> Iterator[Finding]:
    for name in sorted(memory.names):
        if layout.role(name) == "conflict":
            message = "a sync conflict. Merge it into the original, then move it out of the folder."
            yield Finding("fault", "sync_conflict", name, None, message)
    message = "a sync conflict: it holds conflict markers. Merge the two sides."
    for name, text in memory.listings.items():
        if lines := markdown.conflict_lines(text):
            yield Finding("fault", "sync_conflict", name, lines[0], message)
    for name, note in memory.notes.items():
        if markdown.conflict_lines(note.body):
            yield Finding("fault", "sync_conflict", name, None, message)


def _unreadable(memory: Memory) -> Iterator[Finding]:
    for name, note in memory.notes.items():
        if note.problem:
            yield Finding("fault", "unreadable", name, None, note.problem)


def _pins(memory: Memory, pins: list[str]) -> Iterator[Finding]:
    message = f"pinned, but missing from the loaded part of {INDEX}. Move its pointer there."
    for name in sorted(pinned(memory, pins) - memory.loaded):
        yield Finding("fault", "missing_pin", name, None, message)
