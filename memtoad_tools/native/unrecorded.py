"""Finding the native notes that say something the diary does not."""

import re
from collections.abc import Iterator, Mapping

from memtoad.diary.store import Diary
from memtoad.text.lines import split_lines
from memtoad_tools.native import layout
from memtoad_tools.native.notes import NativeNote

_RUN = 4  # words in a row; fewer would match by chance
# An import rewrites these labels, so no run may reach across one.
_LABEL = re.compile(r"(?i)\b(?:why|rule|how to apply)[*_]*:")


def unrecorded(notes: Mapping[str, NativeNote], diary: Diary) -> list[str]:
    """Return the notes whose name is no slug, and whose wording is not all in the diary.

    Wording is compared as short runs of words, which outlast the new layout of an import and
    take one pass over the diary however many notes there are.
    """
    runs = {}
    for name, note in notes.items():
        if not note.mirrored and note.name.casefold() not in diary.by_key:
            runs[name] = set(_runs(note.body or note.description))
    missing = set().union(*runs.values())
    words = _words("\n".join(diary.texts.values()))
    for length in {len(run) for run in missing}:
        missing.difference_update(_windows(words, length))
    return [name for name in runs if notes[name].problem or not missing.isdisjoint(runs[name])]


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    for line in split_lines(_LABEL.sub("\n", text)):
        if words := _words(line):
            yield from _windows(words, min(_RUN, len(words)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", layout.key(text))


def _windows(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)
