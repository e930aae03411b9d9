"""Adding a copy's new text to a diary file. Unlike a merge, it cannot delete or conflict."""

from __future__ import annotations

from memtoad.diary.merge import units
from memtoad.diary.merge.units import Sides, Unit, Units
from memtoad.diary.model import Note
from memtoad.diary.read import session
from memtoad.diary.read.starter import is_starter, without_starter
from memtoad.diary.read.state_stamp import STAMP
from memtoad.diary.write.notes import note_markdown
from memtoad.diary.write.open_items import renumbered
from memtoad.text import markdown
from memtoad.text.dates import today
from memtoad.text.lines import BOM, newline_of, with_newline

_GAP = "\n\n"
_NOTES_HEADING = "## Most Recent Sessions"


def union(base: str, shared: str, copy: str, branch: str) -> str:
    """Return `shared` with all that `copy` has gained since `base`."""
    old, present, new = (_sections(text) for text in (base, shared, copy))
    merged = dict(present)
    displaced_state = ""
    for key, unit in new.items():
        texts = Sides(_content(old, key), _content(present, key), unit.content)
        if texts.theirs in (texts.base, texts.ours):
            continue
        content = texts.theirs
        if key == units.PREAMBLE:
            content = texts.ours if is_starter(copy) else _preamble(texts)
        elif key in (units.NOTES, units.ITEMS):
            content = _list(key, texts)
        elif key == units.STATE and not _body(texts.theirs):
            continue
        elif key == units.STATE and _body(texts.ours) not in ("", _body(texts.base)):
            if _body(texts.theirs) != _body(texts.ours):
                displaced_state = markdown.plain(_body(texts.theirs))
            continue
        elif key != units.STATE and texts.ours not in ("", texts.base):
            content = _both(texts)
        merged[key] = Unit(content, present.get(key, unit).gap)
    if displaced_state:
        note = Note(f"State in another work tree: {displaced_state}", today(), branch)
        added = _NOTES_HEADING + _GAP + note_markdown(note)
        notes = _list(units.NOTES, Sides("", _content(merged, units.NOTES), added))
        merged[units.NOTES] = merged.get(units.NOTES, Unit("", ""))._replace(content=notes)
    if merged == present:
        return shared
    text = with_newline(units.joined(merged, lambda key: _GAP) + "\n", newline_of(shared))
    return BOM + text if shared.startswith(BOM) else text


def _sections(text: str) -> Units:
    return units.section_units(without_starter(with_newline(text.removeprefix(BOM))))


def _content(sections: Units, key: str) -> str:
    return sections[key].content if key in sections else ""


def _body(section: str) -> str:
    _, body = markdown.split_heading(section)
    return body.strip()


def _new_lines(texts: Sides) -> list[str]:
    known = {*texts.base.split("\n"), *texts.ours.split("\n"), ""}
    return [line for line in texts.theirs.split("\n") if line not in known]


def _preamble(texts: Sides) -> str:
    """The dates at the top describe the shared file, so the copy's are left out."""
    lines = []
    for line in _new_lines(texts):
        if not session.UPDATED.match(line) and not STAMP.match(line):
            lines.append(line)
    return _GAP.join(filter(None, [texts.ours, "\n".join(lines)]))


def _both(texts: Sides) -> str:
    """Keep one entry under the name, with the lines that only the copy has quoted below it."""
    quoted = [f"> {line}" for line in _new_lines(texts)]
    if not quoted:
        return texts.ours
    return _GAP.join([texts.ours, "In another work tree:", "\n".join(quoted)])


def _list(key: str, texts: Sides) -> str:
    """Add notes or open items. One that the shared file has dropped since `base` stays out."""
    split = session.note_pieces if key == units.NOTES else session.item_pieces
    old, present, new = (units.list_units(split(markdown.split_heading(text)[1])) for text in texts)
    fresh = {name: unit for name, unit in new.items() if name not in old and name not in present}
    if not fresh:
        return texts.ours or markdown.split_heading(texts.theirs)[0]
    merged = dict(present)
    for name, unit in units.paired(old, new).items():
        if units.unnumbered(unit.content) in present:
            continue
        if name in fresh:
            merged[name] = unit
        elif name not in new and name in present:  # it was reworded
            merged[name] = present[name]._replace(content=unit.content)
        elif name not in new:  # reworded there, and dropped here
            merged[name] = unit
    heading, _ = markdown.split_heading(texts.ours or texts.theirs)
    if key == units.NOTES:
        return heading + _GAP + units.joined(_by_day(merged, present), lambda name: _GAP)
    contents = renumbered([unit.content for unit in merged.values()])
    for name, content in zip(list(merged), contents):
        merged[name] = merged[name]._replace(content=content)
    return heading + _GAP + units.joined(merged, lambda name: "\n")


def _by_day(notes: Units, present: Units) -> Units:
    """Put each added note above the first one that is not newer; the others keep their order."""
    days = {name: session.read_note(unit.content).day for name, unit in notes.items()}
    added = [name for name in reversed(notes) if name not in present]
    waiting = sorted(added, key=lambda name: days[name])  # the newest is last, and goes in first
    order = []
    for name in present:
        while waiting and days[waiting[-1]] >= days[name]:
            order.append(waiting.pop())
        order.append(name)
    return {name: notes[name] for name in order + waiting[::-1]}
