"""Finding a record's words in the diary, whatever an earlier import cut them into or called them.

Texts are compared phrase by phrase, without their markup.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.diary.write.identity import normalised
from memtoad.text.dates import UNDATED, find_date
from memtoad.text.markdown import LIST_MARKER
from memtoad_tools.importers.records import SESSION_KINDS, Record

_MARKUP = re.compile(
    rf"^(?:[\s>*\\]|#+\s|{LIST_MARKER}\s|\d+(?:\.\d+)+\s(?=[A-Z`]))*"  # markers and section numbers
    r"|[*_`\\~'\"]|<!--.*?-->"
)
_SHORT_LABELS = "|".join(short.label for short in SHORT_FIELDS)
_OUR_FIELDS = re.compile(rf"(?m)^\*\*(?:(?:Rule|Why)\*\*: ?|(?:{_SHORT_LABELS})\*\*:.*)")
_ITEM_TAGS = re.compile(r"\((tags: .*)\)$")  # the headings that an open item stood under
_TABLE_HEADER = re.compile(r"(?m)^ *\|.*\n *\|[ |:-]+$")
_PHRASE_END = re.compile(r"[.!?:;](?:\s|$)|[|()\[\]。：·]|\s[-–—]\s")
_FORBIDDING = re.compile(r"(?i)\b(?:not|never|don['’]?ts?|avoid|anti-?patterns?|forbidden|bad)\b")
_LABEL_WORDS = 4  # a longer phrase says something in itself
_COMMON = 20  # texts; a phrase that is in more is boilerplate, and not worth following


class _Phrase(NamedTuple):
    words: str
    line: str
    is_label: bool  # a heading or a column's name, which readers drop, move and add
    label: str  # as in `Staging: ...`
    forbids: bool | None  # whether it stands under "Don't" or under "Do", if that is known

    def agrees_with(self, other: "_Phrase") -> bool:
        is_opposite = {self.forbids, other.forbids} == {True, False}
        return not is_opposite and (self.label == other.label or "" in (self.label, other.label))


class Overlap(NamedTuple):
    """What the diary has of one record. Without holders, the record is new."""

    holders: list[Entry | Note]
    lacking: list[str]  # the record's lines that no holder has


class Overlaps:
    """The phrases of a diary's texts, and of the records that are about to come in."""

    def __init__(self, diary: Diary, records: list[Record]) -> None:
        self._texts: list[Entry | Note] = []
        self._said: list[set[str]] = []  # by each of the texts, beside its labels
        self._parts: list[str] = []  # what each of the texts is: an entry, a note or an open item
        # By a phrase's words, and then by the number of the text.
        self._places: dict[str, dict[int, list[_Phrase]]] = defaultdict(dict)
        for old in diary.entries:
            # The statement would not do: with a `Decision:` part, it is only that part.
            phrases = _phrases(_OUR_FIELDS.sub("", old.body).strip(), "entry", old.slug)
            names = _phrases("\n".join(["", old.when, *old.tags]), "entry")
            self._index(old, "entry", phrases + [name._replace(is_label=True) for name in names])
        for note in [Note(diary.session.state, UNDATED, "", []), *diary.session.notes]:
            self._index(note, "note", _phrases(note.text, "note"))
        for item in diary.session.open_items:
            self._index(Note(item, UNDATED, "", []), "open item", _phrases(item, "open item"))
        self._saying = {
            new: _phrases(f"{new.text}\n{new.why}", _part(new), new.slug) for new in records
        }
        wordings = [{one.words for one in phrases} for phrases in self._saying.values()]
        self._uses = Counter(words for wording in wordings for words in wording)

    def _index(self, text: Entry | Note, part: str, phrases: list[_Phrase]) -> None:
        for phrase in phrases:
            self._places[phrase.words].setdefault(len(self._texts), []).append(phrase)
        self._texts.append(text)
        self._parts.append(part)
        self._said.append({phrase.words for phrase in phrases if not phrase.is_label})

    def of(self, record: Record) -> Overlap:
        """Find the texts that came from the same words as a record."""
        # Of a whole record nothing was moved or dropped, so its labels count too.
        phrases = [one for one in self._saying[record] if record.is_whole or not one.is_label]
        held: dict[int, set[_Phrase]] = defaultdict(set)
        for phrase in sorted(phrases, key=lambda one: len(self._places[one.words])):
            places = self._places[phrase.words]
            # Boilerplate only counts in the texts that a rarer phrase has led to.
            for number in places if len(places) <= _COMMON else places.keys() & held:
                is_same = any(map(phrase.agrees_with, places[number]))
                if is_same and _is_about(self._texts[number], self._parts[number], record):
                    held[number].add(phrase)
        numbers = [number for number in held if held[number].issuperset(phrases)][:1]
        if not numbers and not record.is_whole:
            numbers = self._cut_from(record, phrases, held)
        holders = [self._texts[number] for number in sorted(numbers)]
        found = {phrase for number in numbers for phrase in held[number]}
        lacking = [phrase.line for phrase in phrases if phrase not in found]
        globs = {glob for old in holders if isinstance(old, Entry) for glob in old.applies_to}
        lacking += [f"Applies to {glob}" for glob in record.applies_to if glob not in globs]
        return Overlap(holders, list(dict.fromkeys(lacking)))

    def _cut_from(
        self, record: Record, phrases: list[_Phrase], held: dict[int, set[_Phrase]]
    ) -> list[int]:
        """Return the texts that are mostly made of the record, or hold most of it."""
        wanted = {phrase.words for phrase in phrases}
        size = self._size(wanted)
        numbers = []
        shared: set[str] = set()
        for number, found in held.items():
            words = {phrase.words for phrase in found}
            smaller = min(size, self._size(self._said[number]))
            if 2 * self._size(words) > smaller or self._said[number] <= words:
                numbers.append(number)
                shared |= words
        # A short rule that two texts both state does not make one a version of the other.
        least = 0 if record.kind == "open item" else _LABEL_WORDS
        is_telling = any(len(one.split()) > least and self._uses[one] < 2 for one in shared)
        is_most = shared == wanted or 2 * self._size(shared) > size
        return numbers if is_telling or is_most else []

    def _size(self, phrases: set[str]) -> int:
        """What several records say is boilerplate, and shows nothing about any one of them."""
        return sum(len(words) for words in phrases if self._uses[words] < 2)


def _part(record: Record) -> str:
    return record.kind.replace("state", "note") if record.kind in SESSION_KINDS else "entry"


def _is_about(old: Entry | Note, part: str, record: Record) -> bool:
    """The same words for other files, of another entity or on another day are another record."""
    tags = set(map(str.casefold, record.tags)) if record.kind != "open item" else set()
    # A store says what its record is, whereas each plan can make another thing of markdown.
    if record.is_whole and not (part == _part(record) and tags <= set(map(str.casefold, old.tags))):
        return False
    if isinstance(old, Note):
        return not (record.day and old.day) or record.day == old.day
    is_scoped = old.applies_to and record.applies_to
    return not is_scoped or not set(old.applies_to).isdisjoint(record.applies_to)


def _phrases(text: str, part: str, name: str = "") -> list[_Phrase]:
    phrases = []
    heading_forbids = None
    text = _ITEM_TAGS.sub(r"\n\1:", _TABLE_HEADER.sub("", text))
    for number, line in enumerate(text.split("\n")):
        bare = _MARKUP.sub("", line)
        pieces = [words for words in map(_undated, _PHRASE_END.split(bare)) if words]
        if not pieces:
            continue
        is_item = bool(re.match(rf"{LIST_MARKER}\s", line))
        is_short = len(pieces[0].split()) <= _LABEL_WORDS
        has_label = is_short and bool(re.match(r"[^.]*[:：]", bare))
        is_heading = line.startswith(("#", "**")) and len(pieces) == 1 and is_short
        is_lead_in = part != "entry" and bare.endswith(":")  # in an entry, it may be the rule
        forbids = heading_forbids if is_item else None
        if not is_item and not line[0].isspace():
            heading_forbids = bool(_FORBIDDING.search(pieces[0])) if is_short else None
            if has_label and heading_forbids:
                forbids = True
            elif number == 0 and part == "entry" and not _FORBIDDING.search(name):
                forbids = False  # a rule that stands alone is meant as it is
        for place, words in enumerate(pieces):
            is_label = is_lead_in or (place == 0 and (has_label or is_heading))
            label = pieces[0] if has_label and place == 1 and not forbids else ""
            sense = forbids if place < 2 else None
            phrases.append(_Phrase(words, line.strip(), is_label, label, sense))
    return phrases


def _undated(phrase: str) -> str:
    """A date that opens a heading may have become the entry's date."""
    words = normalised(phrase)
    if words[:1].isdigit() and (date := find_date(words)) and date.start() == 0:
        words = words[date.end() :].strip()
    return words if re.search(r"\w", words) else ""
