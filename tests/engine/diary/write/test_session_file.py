import pytest

from memtoad.diary.model import State
from memtoad.diary.read.state_stamp import stamp_for
from memtoad.text.dates import today
from tests.engine.diary.saving import saved
from tests.support import SESSION, SMALL_DIARY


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
