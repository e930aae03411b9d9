import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.merge import merge_texts
from memtoad.diary.store import Diary
from memtoad.diary.write.entry_editor import EntryEditor
from memtoad.diary.write.report import Report
from memtoad.diary.write.session_editor import SessionEditor
from memtoad.text.dates import Date
from tests.engine.strategies import file_text
from tests.support import DECISIONS, SESSION, SMALL_DIARY

ENTRIES, NOTES = SMALL_DIARY[DECISIONS], SMALL_DIARY[SESSION]


def saved(text, **batch):
    if text.lstrip("\ufeff").startswith("# Session"):
        return SessionEditor(text, Report()).apply(batch, "main")
    editor = EntryEditor(Diary({DECISIONS: text}), Report())
    editor.apply(batch)
    return editor.texts()[DECISIONS]


def conflicts(text):
    return re.findall(r"(?s)<{7} ours\n(.*?)={7}\n(.*?)>{7} theirs", text)


def test_additions_labels_and_deletions_carry_over():
    newer = {
        "slug": "b",
        "text": "B\n```\nx\n```",
        "date": "June 2026",
        "reverses": "money-in-cents",
    }
    older = {"slug": "a", "text": "A\n```\nx\n```", "date": "May 2026"}
    shorter = ENTRIES[: ENTRIES.index("\n---\n\n## one-database")].replace("Floats", "Doubles")
    merged = merge_texts(
        ENTRIES, saved(shorter, decisions=[older]), saved(ENTRIES, decisions=[newer])
    )
    assert merged == (saved(shorter, decisions=[older, newer]), 0)


def test_the_session_file_merges_note_by_note_and_item_by_item():
    ours = saved(NOTES, note="Ours.", open_items=["Our item."], close_items=["1"])
    theirs = saved(NOTES, note="Theirs.", open_items=["Their item."], state="New.")
    theirs = re.sub(r"Updated\*\*: .*", "Updated**: 3 January 2099", theirs)
    text, count = merge_texts(NOTES, ours, theirs.replace("old cart.", "old cart soon."))
    session = Diary({SESSION: text}).session
    assert (count, session.state, session.updated) == (0, "New.", Date(2099, 1, 3))
    assert [note.text[:6] for note in session.notes] == ["Ours.", "Theirs", "Split "]
    assert text.endswith("\n1. Remove the old cart soon.\n2. Our item.\n3. Their item.\n")


def test_two_edits_conflict_around_that_part_alone():
    ours = saved(ENTRIES.replace("Redis", "Valkey"), decisions=[{"text": "Ours."}])
    text, count = merge_texts(ENTRIES, ours, ENTRIES.replace("Postgres", "MySQL"))
    [(left, right)] = conflicts(text)
    assert (count, "Valkey" in left, "MySQL" in right) == (1, True, True)
    assert "money-in-cents" not in left + right

    text, _ = merge_texts(NOTES, saved(NOTES, state="A.", note="N."), saved(NOTES, state="B."))
    assert conflicts(text) == [("A.\n", "B.\n")]


def test_an_edit_is_not_lost_to_a_deletion():
    closed = saved(NOTES, close_items=["old cart"])
    text, _ = merge_texts(NOTES, closed, NOTES.replace("old cart.", "old cart in May."))
    assert conflicts(text) == [("", "2. Remove the old cart in May.\n")]


def test_a_side_with_other_line_endings_is_no_conflict():
    ours = saved(ENTRIES, decisions=[{"text": "Ours."}])
    theirs = "\ufeff" + saved(ENTRIES, decisions=[{"text": "Theirs."}]).replace("\n", "\r\n")
    text, count = merge_texts(ENTRIES, ours, theirs)
    assert (count, len(Diary({DECISIONS: text}).entries), "\r" in text) == (0, 4, False)


EDITS = st.lists(st.tuples(st.sampled_from("aeidh"), st.integers(0, 30)), max_size=4)


def edited(text, edits, side):
    """Apply saves and careless hand edits, each of which brings in one new word."""
    for number, (action, place) in enumerate(edits):
        word, lines = f"{side}{number}word", text.split("\n")
        place %= len(lines)
        if action == "a" and text.startswith("# "):
            is_session = text.startswith("# Session")
            wanted = (
                {"note": word, "open_items": [f"{word}b"]}
                if is_session
                else {"decisions": [{"text": word}]}
            )
            text = saved(text, **wanted)
            continue
        changed = {
            "e": [f"{lines[place]} {word}"],
            "i": [word, lines[place]],
            "h": [f"## {word}", lines[place]],
        }
        text = "\n".join(lines[:place] + changed.get(action, []) + lines[place + 1 :])
    return text


@given(st.sampled_from([ENTRIES, NOTES]), EDITS, EDITS)
def test_no_sides_text_is_lost(base, our_edits, their_edits):
    ours, theirs = edited(base, our_edits, "our"), edited(base, their_edits, "their")
    text, count = merge_texts(base, ours, theirs)
    old, left, right, merged = (
        set(re.findall(r"[a-z]\w{3,}", t)) for t in (base, ours, theirs, text)
    )
    assert (left | right) - old <= merged
    assert count == len(conflicts(text))
    if not any(action == "d" for action, _ in our_edits + their_edits):
        assert left & right <= merged


@given(file_text, file_text, file_text)
def test_any_three_texts_merge_without_losing_what_one_side_added(base, ours, theirs):
    text, _ = merge_texts(base, ours + "\n\nourword", "theirword\n\n" + theirs)
    assert "ourword" in text
    assert "theirword" in text


@pytest.fixture
def conflicted(repo):
    """A merge that git gave up on, because this clone has no driver."""
    for branch in ("a", "b"):
        repo.git("checkout", "-qb", branch, "main")
        repo.save(note=f"Note {branch}.", open_items=[f"Item {branch}."])
        repo.data("add", "decision", f"Choice {branch}.\n```\nx\n```", "--why", "Same.")
        repo.commit()
    assert repo.call(["git", "merge", "a"]).returncode == 1
    return repo


@pytest.mark.parametrize("committed", [False, True])
def test_merge_resolves_a_conflicted_diary_afterwards(conflicted, committed):
    if committed:
        conflicted.commit("Markers and all")
    assert conflicted.data("merge") == {"conflicts": {SESSION: 0, DECISIONS: 0}}
    status = conflicted.data("status")
    assert (status["decisions"], status["notes"], len(status["open_items"])) == (4, 3, 4)
    assert conflicted.read(DECISIONS).count("**Why**: Same.") == 2
    assert conflicted.data("check")["errors"] == []


def test_merge_keeps_an_edit_made_after_the_conflict(conflicted):
    conflicted.append(DECISIONS, "A hand edit.\n")
    conflicted.data("merge")
    assert conflicted.read(DECISIONS).endswith("A hand edit.\n")
    assert conflicted.data("status")["decisions"] == 4


def test_headings_that_resemble_each_other_keep_their_meaning():
    base = ENTRIES.replace("one-database", "session-tokens")
    labelled = saved(base, retire=[{"slug": "session-tokens"}])
    assert merge_texts(base, labelled, base.replace("Redis", "Valkey"))[1] == 0
    base = NOTES.replace("Open Items", "Open Items (March 2026)")
    assert merge_texts(base, saved(base, open_items=["A."]), saved(base, open_items=["B."]))[1] == 0


def test_a_new_item_like_a_closed_one_is_no_edit():
    closed = saved(NOTES, close_items=["old cart"])
    ours = saved(closed, open_items=["Remove the old checkout."])
    assert merge_texts(NOTES, ours, saved(closed, note="Theirs."))[1] == 0
