"""The ways into a diary for a reader who does not yet know what to search for."""

from collections import Counter

from memtoad.diary.model import Entry
from memtoad.recall.briefing.names import area_titles, in_order
from memtoad.text import globs
from memtoad.text.words import STOPWORDS

_AREAS_ROOM = 700  # characters, which hold about two dozen areas
_MOST_WORDS = 30
_LEAST_NAMES = 3  # a word that fewer names share is no topic


class Areas:
    """The briefing's areas, merged until they are few enough to look over."""

    def __init__(self, entries: list[Entry]) -> None:
        self._titles = area_titles(Counter(globs.area(e.applies_to) for e in entries), _AREAS_ROOM)
        counts = Counter(map(self.of, entries))
        self.counts = [(title, counts[title]) for title in in_order(counts)]

    def of(self, entry: Entry) -> str:
        """Return the title of the one area that holds an entry."""
        return self._titles[globs.area(entry.applies_to)]


def tags(entries: list[Entry]) -> list[tuple[str, int]]:
    """Return each tag, whatever its letter case, with its number of entries. The most used lead."""
    counts: Counter[str] = Counter()
    for entry in entries:
        counts.update({tag.casefold() for tag in entry.tags})
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def common_words(entries: list[Entry]) -> list[tuple[str, int]]:
    """Return the words that recur in the names of the entries that have neither path nor tag."""
    counts: Counter[str] = Counter()
    for entry in entries:
        if not entry.applies_to and not entry.tags:
            counts.update(sorted(set(entry.key.split("-")) - STOPWORDS))
    topics = {word for word in counts if counts[word] >= _LEAST_NAMES and word[1:].isalpha()}
    topics -= {f"{word}s" for word in topics}  # a search for the singular finds the plural too
    return sorted([item for item in counts.most_common() if item[0] in topics][:_MOST_WORDS])
