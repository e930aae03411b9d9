import pytest

from tests.engine.diary.saving import saved
from tests.support import DECISIONS, SMALL_DIARY


def test_a_draft_may_reverse_a_later_one():
    result = saved(
        decisions=[{"slug": "b", "text": "B.", "reverses": "a"}, {"slug": "a", "text": "A."}]
    )
    assert result.diary.get("a").superseded_by == "b"


@pytest.mark.parametrize("slug", ["newer", "money-in-cents"], ids=["added", "replaced"])
def test_prose_that_reverses_an_entry_labels_it(slug):
    draft = {"slug": slug, "text": "A.", "why": "Reverses (→ one-database).", "replace": True}
    assert f"(January 2026; superseded by {slug})" in saved(decisions=[draft]).texts[DECISIONS]


@pytest.mark.parametrize("slug", ["no-such-entry", "newer"])
def test_prose_that_reverses_no_other_entry_is_saved_as_it_is(slug):
    assert saved(decisions=[{"slug": "newer", "text": f"Reverses (→ {slug})."}]).outcomes == [
        "added"
    ]


def test_replacing_an_entry_does_not_revive_what_it_reversed():
    by_hand = "\n## both (May 2026)\n\nReverses (→ money-in-cents) and (→ one-database).\n"
    replacement = {"slug": "both", "text": "Shorter.", "replace": True}
    result = saved({DECISIONS: SMALL_DIARY[DECISIONS] + by_hand}, decisions=[replacement])
    assert result.diary.get("one-database").status == "superseded"
