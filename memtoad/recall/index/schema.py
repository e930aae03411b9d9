"""The index's tables. No change here needs a migration, because it renames the cache's file."""

import sqlite3

# Level 2 also covers letters with two accents, as in Vietnamese. Older SQLite rejects it.
_DIACRITICS_LEVEL = 2 if sqlite3.sqlite_version_info >= (3, 27) else 1
TOKENIZER = f"porter unicode61 remove_diacritics {_DIACRITICS_LEVEL}"

# An entry is known by one number, which is its rowid in `entries`, `records` and `words`.
DEFINITIONS = (
    # What is known of the diary as a whole, such as the session's summary.
    "CREATE TABLE facts (name PRIMARY KEY, value)",
    # `place` is the line less the file's number of lines, so an entry added on top moves no other.
    # `hash` is of the entry's text, and `source` of all that was read in order to find that text.
    # `status` and `successor` take the other entries into account; the record does not.
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, source, hash, version, kind, key, day, place, "
    "guards, guards_commands, replaces, status, successor)",
    "CREATE INDEX line_guards ON entries (kind, place) WHERE guards",
    "CREATE INDEX command_guards ON entries (kind, place) WHERE guards_commands",
    "CREATE INDEX by_key ON entries (key)",
    "CREATE INDEX by_date ON entries (kind, status, day DESC, place)",
    # Each whole `Entry`, as its own text reads, and the paths that it cites.
    "CREATE TABLE records (id INTEGER PRIMARY KEY, record, cited_paths)",
    # A briefing names hundreds of entries, and loads only a few.
    "CREATE TABLE names (id INTEGER PRIMARY KEY, slug, label, pinned)",
    "CREATE INDEX pins ON names (id) WHERE pinned",
    "CREATE TABLE tags (id, tag)",
    # One row for each `paths.Claim`.
    "CREATE TABLE claims (anchor, pattern, applies, exclusions, id, "
    "PRIMARY KEY (anchor, pattern, applies, exclusions, id)) WITHOUT ROWID",
    # One row for each `cues.Cue`.
    "CREATE TABLE cues (anchor, kind, text, id, "
    "PRIMARY KEY (anchor, kind, text, id)) WITHOUT ROWID",
    f"CREATE VIRTUAL TABLE words USING fts5 (name, cue, statement, body, tokenize = '{TOKENIZER}')",
    # One row for each `SessionText`.
    "CREATE VIRTUAL TABLE session_texts USING fts5 "
    f"(kind UNINDEXED, date UNINDEXED, text, respelled, tokenize = '{TOKENIZER}')",
)

# One weight for each column of `words`: the slug, When and tags, the statement, the whole text.
# Low weights make repeats saturate more slowly.
SCORE = "bm25(words, 1.5, 3.0, 0.3, 0.6)"
