"""Three-way merge of a diary file: entry by entry, note by note, item by item."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from memtoad.diary.read import session
from memtoad.diary.read.entries import is_entry
from memtoad.diary.read.headings import heading_parts
from memtoad.diary.read.starter import is_starter, without_starter
from memtoad.diary.write.entry_file import SEPARATOR
from memtoad.diary.write.session_editor import renumbered
from memtoad.text import dates, markdown
from memtoad.text.lines import newline_of, with_newline

_PREAMBLE = "\0preamble"
_PAIRING_LIMIT = 250_000


@dataclass(frozen=True)
class _Unit:
    """A piece that merges whole. `gap` follows it, and is empty for the last piece."""

    key: str
    content: str
    gap: str


Units = dict[str, _Unit]
Resolver = Callable[[str, str, str], str]


def merge_texts(
    base: str, ours: str, theirs: str, *, marker_size: int = 7, strict: bool = False
) -> tuple[str, int]:
    """Return the merged text and its number of conflicts.

    With `strict`, any two changes to one entry, note or item conflict, even equal ones.
    """
    if base in (ours, theirs) or ours == theirs:
        return (theirs if ours == base else ours), 0
    newline = newline_of(ours)
    base, theirs = (
        text if newline_of(text) == newline else with_newline(text, newline)
        for text in (base, theirs)
    )
    if not all(map(is_starter, (ours, theirs))):
        base, ours, theirs = map(without_starter, (base, ours, theirs))
    merger = _Merger(newline, marker_size, strict)
    return merger.file(base, ours, theirs), merger.conflicts


class _Merger:
    def __init__(self, newline: str, marker_size: int, strict: bool) -> None:
        self.conflicts = 0
        self._newline = newline
        self._marker_size = marker_size
        self._strict = strict

    def file(self, *texts: str) -> str:
        sides = [_keyed(markdown.sections(text), _section_key) for text in texts]
        merged = self._units(sides, self._section, _day)
        is_session = any(key.startswith("\0state") for side in sides for key in side)
        separator = with_newline("\n\n" if is_session else SEPARATOR, self._newline)
        text = _joined(merged, lambda u: self._newline * 2 if u.key == _PREAMBLE else separator)
        return text + (markdown.split_gap(texts[1])[1] or self._newline)

    def _section(self, base: str, ours: str, theirs: str) -> str:
        """Merge a section that both sides changed."""
        if not ours.lstrip(" ").startswith("##"):
            return self._preamble(base, ours, theirs)
        headings, bodies = zip(*map(markdown.split_heading, (base, ours, theirs)))
        heading, role = _pick(*headings), session.role(ours)
        if heading is None and role in ("state", "notes", "items"):
            heading = _later(*headings[1:])
        body = _pick(*bodies)
        if heading is None or (self._strict and not role):
            return self._conflict(ours, theirs)
        if body is not None:
            return heading + body
        if role in ("notes", "items"):
            return heading + self._list(role, bodies)
        if role == "state":
            sides = (side.lstrip("\r\n") for side in bodies[1:])
            return heading + self._newline * 2 + self._conflict(*sides)
        return self._conflict(ours, theirs)

    def _preamble(self, *texts: str) -> str:
        found = [session.UPDATED.search(text) for text in texts]
        stated = [match[1] for match in found[1:] if match]
        date = _later(*stated) if len(stated) == 2 else None
        base, ours, theirs = (
            text[: match.start(1)] + date + text[match.end(1) :] if match and date else text
            for text, match in zip(texts, found)
        )
        picked = _pick(base, ours, theirs)
        return self._conflict(ours, theirs) if picked is None else picked

    def _list(self, role: str, bodies: tuple[str, ...]) -> str:
        split = session.note_pieces if role == "notes" else session.item_pieces
        pieces = [[piece for piece in split(body) if piece.strip()] for body in bodies]
        base, ours, theirs = (_keyed(side, lambda _, text: _unnumbered(text)) for side in pieces)
        sides = [base, _paired(base, ours), _paired(base, theirs)]

        def resolve(old: str, left: str, right: str) -> str:
            return self._conflict(left, right)

        merged = self._units(
            sides, resolve, _day if role == "notes" else lambda _: dates.UNDATED, _unnumbered
        )
        if role == "items":
            contents = renumbered([unit.content for unit in merged])
            merged = [replace(unit, content=text) for unit, text in zip(merged, contents)]

        def gap(unit: _Unit) -> str:
            tight = role == "items" and session.ITEM.match(unit.content)
            return self._newline * (1 if tight else 2)

        return self._newline * 2 + _joined(merged, gap) if merged else ""

    def _units(
        self,
        sides: list[Units],
        resolve: Resolver,
        day: Callable[[str], dates.Date],
        view: Callable[[str], str] = str,
    ) -> list[_Unit]:
        merged = []
        if self._strict:
            self.conflicts += sum(key not in sides[1] and key not in sides[2] for key in sides[0])
        for key in _order(sides, day):
            units = [side.get(key) for side in sides]
            texts = [unit.content if unit else "" for unit in units]
            base, ours, theirs = map(view, texts)
            if base == ours != theirs:
                content = texts[2]
            elif theirs == base or (theirs == ours and not self._strict):
                content = texts[1]
            elif ours and theirs:
                content = resolve(*texts)
            else:
                content = self._conflict(*texts[1:])
            gaps = [unit.gap if unit else "" for unit in units]
            if content:
                merged.append(_Unit(key, content, _pick(*gaps) or gaps[1] or gaps[2]))
        return merged

    def _conflict(self, ours: str, theirs: str) -> str:
        self.conflicts += 1
        size = self._marker_size
        lines = ["<" * size + " ours", ours, "=" * size, theirs, ">" * size + " theirs"]
        return self._newline.join(line for line in lines if line)


def _pick(base: str, ours: str, theirs: str) -> str | None:
    """Return the side that changed, or None when they changed differently."""
    if theirs in (base, ours):
        return ours
    return theirs if ours == base else None


def _later(ours: str, theirs: str) -> str | None:
    """Choose between two lines that differ only in their date."""
    if _undated(ours) != _undated(theirs):
        return None
    return max(ours, theirs, key=dates.read_date)


def _undated(line: str) -> list[str]:
    months = {name.lower()[:length] for name in dates.MONTHS for length in (3, 9)}
    words = "".join(c if c.isalpha() else " " for c in line.lower()).split()
    return [word for word in words if word not in months]


def _day(content: str) -> dates.Date:
    return dates.read_date(markdown.split_heading(content)[0][:200])


def _section_key(index: int, content: str) -> str:
    if not index:
        return _PREAMBLE
    heading = markdown.split_heading(content)[0]
    role = session.role(heading)
    name = heading_parts(heading)[0]
    if role in ("state", "notes", "items"):
        return f"\0{role}"
    return name.casefold() if role != "note" and is_entry(content) else heading


def _unnumbered(content: str) -> str:
    marker = session.ITEM.match(content)
    return content.lstrip(" 0123456789") if marker else content


def _keyed(pieces: list[str], key_of: Callable[[int, str], str]) -> Units:
    units: Units = {}
    seen: Counter[str] = Counter()
    for index, piece in enumerate(pieces):
        content, gap = markdown.split_gap(piece)
        key = key_of(index, content)
        seen[key] += 1
        key += f"\0{seen[key]}" if seen[key] > 1 else ""
        units[key] = _Unit(key, content, gap if index < len(pieces) - 1 else "")
    return units


def _paired(base: Units, side: Units) -> Units:
    """Give an edited note or item the key of its original, since its text was its key."""
    gone = {key: set(key.lower().split()[1:]) for key in base if key not in side}
    fresh = [key for key in side if key not in base]
    renamed = {}
    for key in fresh if len(gone) * len(fresh) < _PAIRING_LIMIT else ():
        words = set(key.lower().split()[1:])
        scores = {old: len(words & had) / (len(words | had) or 1) for old, had in gone.items()}
        scores.update({old: 1 for old in gone if key.startswith(old.rstrip(".") + " ")})
        best = max(scores, key=scores.__getitem__, default=None)
        if best is not None and scores[best] >= 0.75:
            renamed[key] = best
            del gone[best]
    return {renamed.get(key, key): unit for key, unit in side.items()}


def _order(sides: list[Units], day: Callable[[str], dates.Date]) -> list[str]:
    """Keep one side's order, and place the other's additions after the piece they followed."""
    base, ours, theirs = sides
    shared = [[key for key in side if all(key in other for other in sides)] for side in sides]
    first, second = (theirs, ours) if shared[0] == shared[1] != shared[2] else (ours, theirs)
    after: dict[str | None, list[list[str]]] = {None: [[], []]}
    for number, side in enumerate((first, second)):
        anchor = None
        for key in side:
            if key in first and key in second:
                anchor = key
                after.setdefault(key, [[], []])
            else:
                after[anchor][number].append(key)
    order = []
    for anchor, (left, right) in after.items():
        order += [] if anchor is None else [anchor]
        added = left + right
        if left and right:
            added.sort(
                key=lambda k: (k not in base, day((first.get(k) or second[k]).content)),
                reverse=True,
            )
        order += added
    return order


def _joined(units: list[_Unit], default_gap: Callable[[_Unit], str]) -> str:
    pieces = [unit.content + (unit.gap or default_gap(unit)) for unit in units[:-1]]
    return "".join(pieces) + (units[-1].content if units else "")
