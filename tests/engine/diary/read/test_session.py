import pytest
from hypothesis import given

from memtoad.diary.merge.merger import merge_texts
from memtoad.diary.read import session
from memtoad.diary.read.session import parse_session, stamp_in, with_stamp, without_stamp
from memtoad.text.dates import Date, today
from tests.engine.diary.saving import saved
from tests.engine.strategies import file_text
from tests.support import SESSION

OLD = "# Session\n\n**Last Updated**: 2025-02-03\n\n## Current State\n\nLaunch *waits*.\n"
FILES = [
    OLD,
    "\ufeff" + OLD.replace("\n", "\r\n"),
    "## Current State (July 2025)\n\nLaunch waits.\n",
    "## Current State\n\nLaunch waits.\n",
    "## Current State\n\nLaunch waits.\n\nLast updated: 3 Feb 2025\n",
]


def test_a_session_file_with_its_own_headings():
    found = session.parse_session(
        "# S\n\n## Current State (July 2026)\n\nFine.\n\n"
        "## Previous Session (July 14, 2026) — import\n\n### Part\n\nText.\n\n"
        "## Open Items for Next Session\n\n**Soon:**\n\n- One\n  continued\n- Two\n"
    )
    assert (found.state, found.updated) == ("Fine.", Date(2026, 7, 14))
    assert [note.day for note in found.notes] == [Date(2026, 7, 14)]
    assert found.open_items == ["One\ncontinued", "Two"]


@given(file_text)
def test_notes_and_items_join_back_to_the_same_bytes(text):
    assert "".join(session.note_pieces(text)) == "".join(session.item_pieces(text)) == text


def after(text, **batch):
    return saved({SESSION: text}, **batch).texts[SESSION]


def age(text):
    return parse_session(text).state_updated


@pytest.mark.parametrize("text", FILES)
def test_other_saves_leave_the_age_of_the_state(text):
    assert age(after(after(text, note="A."), open_items=["B."])) == age(text)


@pytest.mark.parametrize("text", FILES)
def test_a_new_state_is_of_today(text):
    assert age(after(after(text, note="A."), state="Launched.")) == today()


@pytest.mark.parametrize("text", FILES)
def test_taking_the_line_out_gives_the_file_back(text):
    stamped = with_stamp(text, "**State Updated**: 2025-01-01")
    assert stamp_in(stamped) and without_stamp(stamped) == text


def test_a_state_edited_by_hand_is_as_new_as_the_last_save():
    assert age(after(OLD, note="A.").replace("*waits*", "is done")) == today()


def test_a_formatter_does_not_make_the_state_new():
    assert age(after(OLD, note="A.").replace(" *waits*", "\n_waits_")) == Date(2025, 2, 3)


@pytest.mark.parametrize("base", [OLD, after(OLD, note="Base."), FILES[3]])
@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_takes_the_date_of_the_state_that_it_keeps(base, order):
    sides = [after(base, note="A."), after(base, state="Launched.")][::order]
    text, conflicts = merge_texts(base, *sides)
    assert (conflicts, stamp_in(text)) == (0, stamp_in(after(base, state="Launched.")))


def test_merged_notes_leave_the_age():
    text, conflicts = merge_texts(OLD, after(OLD, note="A."), after(OLD, note="B."))
    assert (conflicts, age(text)) == (0, Date(2025, 2, 3))
