"""Finding a record's words in the diary, whatever an earlier import cut them into or called them.

Texts are compared phrase by phrase, without their markup.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.diary.write.identity import normalised
from memtoad.text.dates import find_date
from memtoad.text.markdown import LIST_MARKER
from memtoad_tools.importers.records import Record

_MARKUP = re.compile(
    rf"^(?:[\s>*\\]|#+\s|{LIST_MARKER}\s|\d+(?:\.\d+)+\s(?=[A-Z`]))*"  # markers and section numbers
    r"|[*_`\\~'\"]|<!--.*?-->"
)
_SHORT_LABELS = "|".join(short.label for short in SHORT_FIELDS)
_OUR_FIELDS = re.compile(rf"(?m)^\*\*(?:(?:Rule|Why)\*\*: ?|(?:{_SHORT_LABELS})\*\*:.*)")
_TABLE_HEADER = re.compile(r"(?m)^ *\|.*\n *\|[ |:-]+$")
_PHRASE_END = re.compile(r"[.!?:;](?:\s|$)|[|()\[\]。：·]|\s[-–—]\s")
_FORBIDDING = re.compile(r"(?i)\b(?:not|never|don['’]?ts?|avoid|anti-?patterns?|forbidden|bad)\b")
_LABEL_WORDS = 4  # a longer phrase says something in itself
_COMMON = 20  # entries; a phrase that is in more is boilerplate, and not worth following


class _Setting(NamedTuple):
    """What gives a phrase its sense, as far as that is known."""

    label: str  # as in `Staging: ...`
    forbids: bool | None  # whether it stands under "Don't" or under "Do"

    def agrees_with(self, other: "_Setting") -> bool:
        is_opposite = {self.forbids, other.forbids} == {True, False}
        return not is_opposite and (self.label == other.label or "" in (self.label, other.label))


class _Phrase(NamedTuple):
    words: str
    line: str
    is_label: bool  # a heading or a column's name, which readers drop, move and add
    setting: _Setting


@dataclass
class Overlap:
    """What the diary has of one record. Without holders, the record is new."""

    holders: list[Entry] = field(default_factory=list)
    parts: list[Entry] = field(default_factory=list)  # the holders that say nothing else
    lacking: list[str] = field(default_factory=list)  # the record's lines that no holder has
    is_shared: bool = False  # whether a holder also has the words of another record


class Overlaps:
    """The phrases of a diary's entries, and of the records that are about to come in."""

    def __init__(self, entries: list[Entry], records: list[Record]) -> None:
        self._entries = entries
        # The statement would not do: where an entry has a `Decision:` part, it is only that part.
        self._said = [_phrases(_OUR_FIELDS.sub("", old.body).strip(), old.slug) for old in entries]
        self._holding: dict[str, dict[int, set[_Setting]]] = defaultdict(dict)
        for number, old in enumerate(entries):
            for phrase in self._said[number] + _phrases("\n".join(["", old.when, *old.tags])):
                self._holding[phrase.words].setdefault(number, set()).add(phrase.setting)
        self._saying = {new: _phrases(f"{new.text}\n{new.why}", new.slug) for new in records}
        self._uses = Counter(
            words for phrases in self._saying.values() for words in {one.words for one in phrases}
        )

    def of(self, record: Record) -> Overlap:
        """Find the entries that came from the same text as a record."""
        phrases = [phrase for phrase in self._saying[record] if not phrase.is_label]
        numbers = self._holding_all(record, phrases)
        if not numbers and not record.is_whole:
            numbers = self._holding_some(record, phrases)
        if not numbers:
            return Overlap()
        holders = [self._entries[number] for number in sorted(numbers)]
        lacking = [phrase.line for phrase in phrases if not self._is_held(numbers, phrase)]
        known = {glob for old in holders for glob in old.applies_to}
        lacking += [f"Applies to {glob}" for glob in record.applies_to if glob not in known]
        words = {phrase.words for phrase in self._saying[record]}
        overlap = Overlap(holders, lacking=list(dict.fromkeys(lacking)))
        for number in sorted(numbers):
            others = {phrase.words for phrase in self._said[number] if not phrase.is_label} - words
            overlap.is_shared |= any(self._uses[other] for other in others)
            if not others:
                overlap.parts.append(self._entries[number])
        return overlap

    def _holding_all(self, record: Record, phrases: list[_Phrase]) -> set[int]:
        """Return an entry that has the whole record within it."""
        if record.is_whole:  # nothing was moved or dropped, so its labels count too
            phrases = self._saying[record]
        rarest = min(phrases, key=lambda phrase: len(self._holding[phrase.words]), default=None)
        for number in self._candidates(record, rarest) if rarest else ():
            if all(self._is_held({number}, phrase) for phrase in phrases):
                return {number}
        return set()

    def _holding_some(self, record: Record, phrases: list[_Phrase]) -> set[int]:
        """Return the entries that are mostly made of the record, or hold most of it."""
        shared: dict[int, set[str]] = defaultdict(set)
        for phrase in phrases:
            for number in self._candidates(record, phrase):
                shared[number].add(phrase.words)
        size = self._weight({phrase.words for phrase in phrases})
        related = set()
        within = set()
        for number, words in shared.items():
            theirs = {phrase.words for phrase in self._said[number] if not phrase.is_label}
            if 2 * self._weight(words) > min(size, self._weight(theirs)):
                related.add(number)
            elif theirs <= words:
                within.add(number)
        # A short rule that two texts both state does not make one a version of the other.
        held = {words for number in related for words in shared[number]}
        is_telling = any(len(words.split()) > _LABEL_WORDS for words in held)
        is_covered = all(self._is_held(within, phrase) for phrase in phrases)
        if is_telling or is_covered or 2 * self._weight(held) > size:
            return related | within
        return set()

    def _weight(self, phrases: set[str]) -> int:
        """What several records say is boilerplate, and shows nothing about any one of them."""
        return sum(len(words) for words in phrases if self._uses[words] < 2)

    def _candidates(self, record: Record, phrase: _Phrase) -> Iterator[int]:
        holding = self._holding[phrase.words]
        for number in holding if len(holding) <= _COMMON else ():
            if self._is_held({number}, phrase) and _is_about(self._entries[number], record):
                yield number

    def _is_held(self, numbers: set[int], phrase: _Phrase) -> bool:
        holding = self._holding[phrase.words]
        settings = (setting for number in holding.keys() & numbers for setting in holding[number])
        return any(map(phrase.setting.agrees_with, settings))


def _is_about(entry: Entry, record: Record) -> bool:
    """The same words for other files, or for another entity, are another rule."""
    tags = {tag.casefold() for tag in entry.tags}
    if record.is_whole and any(tag.casefold() not in tags for tag in record.tags):
        return False
    if entry.applies_to and record.applies_to:
        return not set(entry.applies_to).isdisjoint(record.applies_to)
    return True


def _phrases(text: str, name: str = "") -> list[_Phrase]:
    phrases = []
    heading_forbids = None
    for number, line in enumerate(_TABLE_HEADER.sub("", text).split("\n")):
        bare = _MARKUP.sub("", line)
        pieces = [words for words in map(_undated, _PHRASE_END.split(bare)) if words]
        if not pieces:
            continue
        is_item = bool(re.match(rf"{LIST_MARKER}\s", line))
        is_short = len(pieces[0].split()) <= _LABEL_WORDS
        has_label = is_short and bool(re.match(r"[^.]*[:：]", bare))
        is_heading = line.startswith(("#", "**")) and len(pieces) == 1 and is_short
        forbids = heading_forbids if is_item else None
        if not is_item and not line[0].isspace():
            heading_forbids = bool(_FORBIDDING.search(pieces[0])) if is_short else None
            if has_label and heading_forbids:
                forbids = True
            elif number == 0 and not _FORBIDDING.search(name):
                forbids = False  # a rule that stands alone is meant as it is
        for place, words in enumerate(pieces):
            is_label = place == 0 and (has_label or is_heading)
            label = pieces[0] if has_label and place == 1 and not forbids else ""
            setting = _Setting(label, forbids if place < 2 else None)
            phrases.append(_Phrase(words, line.strip(), is_label, setting))
    return phrases


def _undated(phrase: str) -> str:
    """A date that opens a heading may have become the entry's date."""
    words = normalised(phrase)
    if words[:1].isdigit() and (date := find_date(words)) and date.start() == 0:
        words = words[date.end() :].strip()
    return words if re.search(r"\w", words) else ""
