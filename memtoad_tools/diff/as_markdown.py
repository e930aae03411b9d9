"""A range's diff for a reviewer. What takes a rule away comes first."""

from typing import NamedTuple

from memtoad.diary.guard_losses import GuardLoss
from memtoad.diary.model import Entry
from memtoad.gate.check.review import Waiver
from memtoad_tools.diff.applicable import Applicable
from memtoad_tools.diff.collect import RangeDiff
from memtoad_tools.diff.entries import Changed, EntryDiff, NewGuard
from memtoad_tools.diff.fields import FieldChange, Value
from memtoad_tools.diff.quoting import code, prose, words_of

_MOST_BYTES = 60_000  # GitHub takes 65,536 characters in a comment, and 1 MiB in a job summary
_MOST_ITEMS = 50  # in a section
_MOST_FILES = 3  # beside an entry
_CONTEXT_WORDS = 6  # on each side of what changed in a field
_VERBATIM_FIELDS = ("forbid", "forbid_command", "superseded_by", "code_layout")


class _Section(NamedTuple):
    title: str
    items: list[str]


def as_markdown(diff: RangeDiff) -> str:
    """Write the diff, with as many items in each section as leave it fit for a comment."""
    span = diff.span
    opening = [f"## Diary changes from {code(span.base[:10])} to {code(span.end[:10])}"]
    opening += [prose(note) for note in diff.notes]
    sections = [section for section in _entry_sections(diff.entries) if section.items]
    if not sections:
        opening.append("No committed decision or lesson changed.")
    if diff.waivers:
        sections.insert(0, _Section("Exceptions", [_waiver(waiver) for waiver in diff.waivers]))
    if diff.runs_changed:
        items = [f"{code(change.file)}: {prose(change.what)}" for change in diff.runs_changed]
        sections.insert(0, _Section("Changes to what runs", items))
    if diff.applicable:
        items = [_applicable(applicable) for applicable in diff.applicable]
        sections.append(_Section("Entries about the changed files", items))
    most = _MOST_ITEMS
    while True:
        text = "\n\n".join(opening + [_written(section, most) for section in sections])
        if len(text.encode(errors="replace")) <= _MOST_BYTES:
            return text
        most //= 2


def _written(section: _Section, most: int) -> str:
    lines = [f"### {section.title} ({len(section.items)})", ""]
    lines += [f"- {item}" for item in section.items[:most]]
    if len(section.items) > most:
        lines.append(f"- … and {len(section.items) - most} more, which `--json` lists.")
    return "\n".join(lines)


def _entry_sections(diff: EntryDiff) -> list[_Section]:
    renamed = [f"{code(old.slug)} to {code(new.slug)}" for old, new in diff.renamed]
    folded = [f"{code(old.slug)} into {code(new.slug)}" for old, new in diff.folded]
    return [
        _Section("Guards weakened", [_loss(loss) for loss in diff.guards_weakened]),
        _Section("Deleted", [_entry(entry) for entry in diff.deleted]),
        _Section("Reversed", [_entry(entry) for entry in diff.reversed]),
        _Section("Retired", [_entry(entry) for entry in diff.retired]),
        _Section("No longer pinned", [_entry(entry) for entry in diff.unpinned]),
        _Section("Guards added", [_new_guard(guard) for guard in diff.guards_added]),
        _Section("Added", [_entry(entry) for entry in diff.added]),
        _Section("Brought back", [_entry(entry) for entry in diff.restored]),
        _Section("Changed", [_changed(changed) for changed in diff.changed]),
        _Section("Renamed", renamed),
        _Section("Folded", folded),
    ]


def _entry(entry: Entry) -> str:
    about: list[str] = [entry.kind]
    if entry.retired:
        about.append(f"retired {prose(entry.retired)}")
    elif entry.superseded_by:
        about.append(f"superseded by {code(entry.superseded_by)}")
    elif not entry.is_active:
        about.append(entry.status)
    elif entry.pinned:
        about.append("pinned")
    return f"{code(entry.heading_name)} ({', '.join(about)}): {prose(entry.statement)}"


def _loss(loss: GuardLoss) -> str:
    slug = code(loss.before.slug)
    if loss.kind == "paths_narrowed" and loss.after:
        was = _codes(loss.before.applies_to)
        return f"{slug} narrows its paths from {was} to {_codes(loss.after.applies_to)}"
    if loss.kind == "files_moved":
        return f"{slug} stops covering {code(loss.old)}, which moves to {code(loss.new)}"
    if loss.kind == "pattern_changed":
        return f"{slug} changes its {loss.field} from {code(loss.old)} to {code(loss.new)}"
    if loss.kind == "pattern_removed":
        return f"{slug} loses its {loss.field}, {code(loss.old)}"
    patterns = [pattern for pattern in (loss.before.forbid, loss.before.forbid_command) if pattern]
    return f"{slug} is {loss.kind}, and no longer forbids {_codes(patterns)}"


def _waiver(waiver: Waiver) -> str:
    if waiver.kind == "line_exempt":
        place = code(f"{waiver.file}:{waiver.line}")
        return f"{place} is exempt from {code(waiver.slug)}, which it names: {code(waiver.text)}"
    what = {
        "guard_dropped": f"drops the guard {code(waiver.slug)} on purpose",
        "diary_skipped": "waives the diary",
        "replayed": "replays other commits, and so needs no diary update",
    }[waiver.kind]
    return f"{code(waiver.commit[:10])} {what}: {prose(waiver.text)}"


def _new_guard(guard: NewGuard) -> str:
    slug = code(guard.entry.slug)
    if guard.field == "Forbid command":
        return f"{slug} forbids the command {code(guard.pattern)}"
    return f"{slug} forbids {code(guard.pattern)} in {_codes(guard.entry.applies_to)}"


def _changed(changed: Changed) -> str:
    lines = [code(changed.entry.heading_name)]
    for change in changed.fields:
        lines += _field_lines(change)
    return "\n  - ".join(lines)


def _field_lines(change: FieldChange) -> list[str]:
    name, old, new = change
    label = name.replace("_", " ").capitalize()
    if isinstance(new, bool):
        return [f"{label}: {'yes' if new else 'no longer'}"]
    if not old:
        return [f"{label}, added: {_value(name, new)}"]
    if not new:
        return [f"{label}, removed: {_value(name, old)}"]
    if isinstance(old, str) and isinstance(new, str) and name not in _VERBATIM_FIELDS:
        old, new = _around_difference(old, new), _around_difference(new, old)
    return [f"{label}, before: {_value(name, old)}", f"{label}, after: {_value(name, new)}"]


def _around_difference(text: str, other: str) -> str:
    """Leave out the start and end that both have, so that a long field shows its change."""
    words = words_of(text)
    other_words = words_of(other)
    same_start = _shared_start(words, other_words)
    same_end = _shared_start(words[same_start:][::-1], other_words[same_start:][::-1])
    start = max(same_start - _CONTEXT_WORDS, 0)
    end = min(len(words) - same_end + _CONTEXT_WORDS, len(words))
    shown = words[start:end]
    if start > 0:
        shown.insert(0, "…")
    if end < len(words):
        shown.append("…")
    return " ".join(shown)


def _shared_start(words: list[str], others: list[str]) -> int:
    for index, (word, other) in enumerate(zip(words, others, strict=False)):
        if word != other:
            return index
    return min(len(words), len(others))


def _value(name: str, value: Value) -> str:
    if isinstance(value, list):
        return _codes(value)
    if name in _VERBATIM_FIELDS:
        return code(str(value).replace("\n", "↵"))  # a list item has one line
    return prose(str(value))


def _codes(values: list[str], most: int = _MOST_ITEMS) -> str:
    text = ", ".join(code(value) for value in values[:most])
    if len(values) > most:
        return f"{text} and {len(values) - most} more"
    return text or "none"


def _applicable(applicable: Applicable) -> str:
    verb = "Cites" if applicable.only_cites else "Applies to"
    return f"{_entry(applicable.entry)}\n  - {verb} {_codes(applicable.files, _MOST_FILES)}"
