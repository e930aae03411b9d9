"""Matching texts that are not in the index, such as notes, the way that entries are matched."""

from __future__ import annotations

import sqlite3
from collections import Counter
from contextlib import closing

from memtoad.recall.index.queries import Term, phrase
from memtoad.recall.index.schema import TOKENIZER
from memtoad.text.words import searchable


def count_shared_words(texts: list[str], wanted: list[str]) -> Counter[int]:
    """Count the wanted words that each text holds in any inflection, by the text's position."""
    shared: Counter[int] = Counter()
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = '{TOKENIZER}')")
        rows = enumerate(map(searchable, texts))
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)
        for word in wanted:
            found = db.execute("SELECT rowid FROM texts WHERE texts MATCH ?", [phrase(Term(word))])
            shared.update(position for (position,) in found)
    return shared
