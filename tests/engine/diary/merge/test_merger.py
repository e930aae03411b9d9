import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memtoad.diary.merge.merger import merge_texts
from memtoad.diary.store import Diary
from memtoad.text.dates import Date
from tests.engine.diary.saving import saved
from tests.engine.strategies import file_text
from tests.support import DECISIONS, SESSION, SMALL_DIARY

ENTRIES = SMALL_DIARY[DECISIONS]
NOTES = SMALL_DIARY[SESSION]


def after(text, **batch):
    name = SESSION if text.startswith("# Session") else DECISIONS
    return saved({name: text}, **batch).texts[name]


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
        ENTRIES, after(shorter, decisions=[older]), after(ENTRIES, decisions=[newer])
    )
    assert merged == (after(shorter, decisions=[older, newer]), 0)


def test_the_session_file_merges_note_by_note_and_item_by_item():
    ours = after(NOTES, note="Ours.", open_items=["Our item."], close_items=["1"])
    theirs = after(NOTES, note="Theirs.", open_items=["Their item."], state="New.")
    theirs = re.sub(r"Updated\*\*: .*", "Updated**: 3 January 2099", theirs)
    text, count = merge_texts(NOTES, ours, theirs.replace("old cart.", "old cart soon."))
    session = Diary({SESSION: text}).session
    assert (count, session.state, session.updated) == (0, "New.", Date(2099, 1, 3))
    assert [note.text[:6] for note in session.notes] == ["Ours.", "Theirs", "Split "]
    assert text.endswith("\n1. Remove the old cart soon.\n2. Our item.\n3. Their item.\n")


def test_two_edits_conflict_around_that_part_alone():
    ours = after(ENTRIES.replace("Redis", "Valkey"), decisions=[{"text": "Ours."}])
    text, count = merge_texts(ENTRIES, ours, ENTRIES.replace("Postgres", "MySQL"))
    [(left, right)] = conflicts(text)
    assert (count, "Valkey" in left, "MySQL" in right) == (1, True, True)
    assert "money-in-cents" not in left + right


def test_two_states_conflict_below_their_heading():
    text, _ = merge_texts(NOTES, after(NOTES, state="A.", note="N."), after(NOTES, state="B."))
    assert conflicts(text) == [("A.\n", "B.\n")]


def test_an_edit_is_not_lost_to_a_deletion():
    closed = after(NOTES, close_items=["old cart"])
    text, _ = merge_texts(NOTES, closed, NOTES.replace("old cart.", "old cart in May."))
    assert conflicts(text) == [("", "2. Remove the old cart in May.\n")]


def test_a_side_with_other_line_endings_is_no_conflict():
    ours = after(ENTRIES, decisions=[{"text": "Ours."}])
    theirs = "\ufeff" + after(ENTRIES, decisions=[{"text": "Theirs."}]).replace("\n", "\r\n")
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
            text = after(text, **wanted)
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


def test_an_entry_whose_slug_starts_with_session_merges_as_an_entry():
    base = ENTRIES.replace("one-database", "session-tokens")
    labelled = after(base, retire=[{"slug": "session-tokens"}])
    assert merge_texts(base, labelled, base.replace("Redis", "Valkey"))[1] == 0


def test_a_dated_heading_of_open_items_is_no_entry():
    base = NOTES.replace("Open Items", "Open Items (March 2026)")
    assert merge_texts(base, after(base, open_items=["A."]), after(base, open_items=["B."]))[1] == 0


def test_a_new_item_like_a_closed_one_is_no_edit():
    closed = after(NOTES, close_items=["old cart"])
    ours = after(closed, open_items=["Remove the old checkout."])
    assert merge_texts(NOTES, ours, after(closed, note="Theirs."))[1] == 0


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("for v2.0", "for v3.1"),
        ("for 2026.1", "for 2026.2"),
        ("for May", "for June"),
        ("(2026-03-02, sprint 4)", "(2026-03-09, sprint 5)"),
    ],
)
def test_headings_that_differ_in_more_than_a_date_conflict(ours, theirs):
    sides = [NOTES.replace("Open Items", f"Open Items {end}") for end in (ours, theirs)]
    [(left, right)] = conflicts(merge_texts(NOTES, *sides)[0])
    assert (ours in left, theirs in right) == (True, True)


def test_of_two_headings_that_differ_in_a_date_the_later_stays():
    ours = NOTES.replace("Open Items", "Open Items (2026-03-02)")
    theirs = NOTES.replace("Open Items", "Open Items (9 March 2026)")
    assert merge_texts(NOTES, ours, theirs) == (theirs, 0)


STAMPED = after(NOTES, state="Stamped.")
LINE_EDITS = st.lists(
    st.tuples(st.sampled_from(["{} #", "{}\n#", "{}\n- #", "{}\n## #", ""]), st.integers(0, 30)),
    max_size=4,
)


def with_numbers(text, edits, first):
    """Edit lines so that the two sides differ in nothing but digits."""
    lines = text.split("\n")
    for number, (form, place) in enumerate(edits, first):
        place %= len(lines)
        lines[place] = re.sub("#$", f"v{number}", form).format(lines[place])
    return "\n".join(lines)


def lines_of(text):
    """Leave out the numbers of items, which a merge may change."""
    return {re.sub(r"^\d+\. ", "", line).strip() for line in text.split("\n")}


@given(st.sampled_from([ENTRIES, NOTES, STAMPED]), LINE_EDITS, LINE_EDITS)
@example(STAMPED, [("{} #", 2)], [("{} #", 2)])
@example(STAMPED, [("{} #", 4)], [("{} #", 4)])
def test_every_line_that_either_side_added_is_in_the_result(base, our_edits, their_edits):
    ours = with_numbers(base, our_edits, 10)
    theirs = with_numbers(base, their_edits, 20)
    text, _ = merge_texts(base, ours, theirs)
    assert (lines_of(ours) | lines_of(theirs)) - lines_of(base) <= lines_of(text)
