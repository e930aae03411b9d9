import pytest
from hypothesis import given

from memtoad.diary.model import State
from memtoad.diary.read.session import stamp_for
from memtoad.text.dates import today
from tests.engine.diary.saving import refusal, saved
from tests.engine.strategies import user_text
from tests.support import SESSION, SMALL_DIARY

OLD = {
    "text": "Split the cart, so that coupons can be tested alone.",
    "date": "2026-03-02",
    "branch": "main",
}


def test_missing_sections_and_the_date_are_made_in_their_order():
    day = today().iso()
    stamp = stamp_for(State("A.", today()))
    items = saved({SESSION: "# Session\n"}, open_items=["C."])
    assert saved(items.texts, state="A.", note="B.").texts[SESSION] == (
        f"# Session\n\n**Last Updated**: {day}\n\n{stamp}\n\n## Current State\n\nA.\n\n"
        f"## Most Recent Sessions\n\n- **{day}** on `main`: B.\n\n## Open Items\n\n1. C.\n"
    )


@pytest.mark.parametrize(
    ("old", "new"), [("on 2 March 2026 (cart)", "on {} (cart)"), ("never", "{}")]
)
def test_only_the_date_of_last_updated_changes(old, new):
    text = SMALL_DIARY[SESSION].replace("2026-03-02", old, 1)
    assert (
        f"Updated**: {new.format(today().iso())}\n"
        in saved({SESSION: text}, note="A.").texts[SESSION]
    )


@given(user_text)
def test_any_text_stays_inside_its_note_item_or_state(text):
    session = saved(branch="fix/(a)`b", state=text, note=text, open_items=[text]).diary.session
    assert (session.state, session.open_items[2:], len(session.notes)) == (text, [text], 2)
    assert (session.notes[0].text, session.notes[0].branch) == (text, "fix/(a)`b")


@given(user_text)
def test_any_text_is_recognised_when_it_is_saved_again(text):
    batch = {"state": text, "note": text, "open_items": [text]}
    assert saved(saved(**batch).texts, **batch).outcomes == ["skipped"] * 3


def test_an_unchanged_state_leaves_the_date_alone():
    assert saved(state="The shop takes orders.").texts == SMALL_DIARY


def test_a_part_of_the_state_with_its_own_heading_stays():
    text = SMALL_DIARY[SESSION].replace("orders.", "orders.\n\n### Risks\n\nFew.")
    assert (
        "State\n\nAll new.\n\n### Risks\n\nFew.\n"
        in saved({SESSION: text}, state="All new.").texts[SESSION]
    )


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


def with_items(items):
    return {SESSION: f"# Session\n\n## Open Items\n\n{items}\n"}


def items_after(items, **batch):
    return saved(with_items(items), **batch).texts[SESSION].partition("Items\n\n")[2].rstrip()


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("pay", "1. Pay the rent.\n2. Sleep."),
        ("the RENT", "1. Pay.\n2. Sleep."),
        ("1", "1. Pay the rent.\n2. Sleep."),
        ("3", "1. Pay.\n2. Pay the rent."),
    ],
)
def test_an_item_is_closed_by_its_text_some_words_or_its_number(name, left):
    assert items_after("1. Pay.\n2. Pay the rent.\n3. Sleep.", close_items=[name]) == left


@pytest.mark.parametrize("name", ["0", "3", "coup", "."])
def test_a_name_that_fits_no_item_closes_none(name):
    assert saved(close_items=[name, "2"]).outcomes == ["skipped", "updated"]


def test_words_that_fit_two_items_are_refused():
    assert refusal(with_items("- Pay rent.\n- Pay tax."), close_items=["pay"]).code == "ambiguous"


@pytest.mark.parametrize("items", ["1. A.\n1. B.", "1. A.\n5. B."])
def test_a_number_is_refused_where_the_list_shows_another(items):
    assert refusal(with_items(items), close_items=["2"]).code == "ambiguous"


def test_closing_the_last_item_of_a_group_keeps_the_groups_apart():
    left = items_after("1. A.\n2. B.\n3. C.\n\n### Later\n\n1. D.", close_items=["c"])
    assert left == "1. A.\n2. B.\n\n### Later\n\n1. D."


@pytest.mark.parametrize(
    ("old", "new"),
    [("* A.", "* B.\n* C."), ("9) A.", "10) B.\n11) C."), ("Prose.", "\n1. B.\n2. C.")],
)
def test_new_items_continue_the_list_in_its_style(old, new):
    assert items_after(old, open_items=["B.", "C.", "c"]) == f"{old}\n{new}"


def test_an_item_can_be_closed_and_opened_again_in_one_batch():
    assert items_after("1. A.\n2. B.", close_items=["a"], open_items=["A."]) == "1. B.\n2. A."


@pytest.mark.parametrize("start", ["", "**Last Updated**: 2025-01-01\n\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bom_stays_first_and_changes_nothing_else(start, newline):
    text = (start + "## Current State\n\nOld.\n").replace("\n", newline)
    plain, marked = (saved({SESSION: bom + text}, state="New.") for bom in ("", "\ufeff"))
    assert marked.texts[SESSION] == "\ufeff" + plain.texts[SESSION]
