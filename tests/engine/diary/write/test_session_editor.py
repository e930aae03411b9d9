from hypothesis import given

from tests.engine.diary.saving import saved
from tests.engine.strategies import user_text
from tests.support import SESSION, SMALL_DIARY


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
