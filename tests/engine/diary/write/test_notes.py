import pytest

from memtoad.text.dates import today
from tests.engine.diary.saving import saved
from tests.support import SESSION, SMALL_DIARY

OLD = {
    "text": "Split the cart, so that coupons can be tested alone.",
    "date": "2026-03-02",
    "branch": "main",
}


def test_dated_notes_find_their_place():
    days = ["2026-01-05", "2026-04-01", "2026-02-01", "2026-05-01"]
    notes = saved(notes=[{"text": "A.", "date": day} for day in days]).diary.session.notes
    assert [note.day.month for note in notes] == [5, 4, 3, 2, 1]


@pytest.mark.parametrize("day", [today().iso(), "2099-01-01"])
def test_a_new_note_goes_above_one_of_today_or_the_future(day):
    text = SMALL_DIARY[SESSION].replace("2026-03-02", day)
    assert saved({SESSION: text}, note="New.").diary.session.notes[0].text == "New."


def test_a_note_keeps_its_tags():
    assert saved(notes=[{"text": "A.", "tags": ["a", "b, c"]}]).diary.session.notes[0].tags == [
        "a",
        "b, c",
    ]


@pytest.mark.parametrize("change", [{"date": "2026-03-03"}, {"branch": "fix"}, {"tags": ["a"]}])
def test_a_note_is_a_repeat_only_with_the_same_day_branch_and_tags(change):
    changed = {**OLD, **change}
    assert saved(notes=[OLD, changed, changed]).outcomes == ["skipped", "added", "skipped"]
