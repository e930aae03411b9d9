import pytest

from tests.engine.diary.saving import saved

RULE = "never call `datetime.utcnow()` in  billing code"
SIMILAR = {"text": "Store all amounts as integer cents.", "why": "Sums."}


@pytest.mark.parametrize(
    "fields",
    [{}, {"why": "It has no zone"}, {"applies_to": ["src/billing/**"]}, {"tags": ["Time"]}],
)
def test_an_entry_that_adds_nothing_is_skipped(fields):
    assert saved(lessons=[{"rule": RULE, **fields}]).outcomes == ["skipped"]


@pytest.mark.parametrize(
    "fields",
    [
        {"why": "Other."},
        {"when": "a"},
        {"when": "z"},
        {"applies_to": ["lib/**"]},
        {"forbid": "now"},
        {"reverses": "one-database"},
    ],
)
def test_the_same_statement_with_something_new_is_added(fields):
    assert saved(lessons=[{"rule": RULE, **fields}]).outcomes[0] == "added"


def test_a_decision_does_not_repeat_a_lesson():
    assert saved(decisions=[{"text": RULE}]).outcomes == ["added"]


def test_a_repeat_within_one_batch_is_skipped():
    assert saved(lessons=[{"rule": "A.", "tags": ["status"]}] * 2).outcomes == ["added", "skipped"]


def test_a_similar_entry_is_pointed_out():
    [warning] = saved(decisions=[SIMILAR]).report.published()["warnings"]
    assert "close to money-in-cents" in warning


def test_similar_history_is_not_pointed_out():
    retired = saved(retire=[{"slug": "money-in-cents"}])
    assert saved(retired.texts, decisions=[SIMILAR]).report.published()["warnings"] == []


def test_a_reversal_may_resemble_what_it_reverses():
    assert (
        saved(decisions=[{**SIMILAR, "reverses": "money-in-cents"}]).report.published()["warnings"]
        == []
    )


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("Amounts are stored as integer cents.", "added"), ("Decimals.", "skipped")],
)
def test_a_repeat_is_judged_by_the_text_that_the_batch_has_left(text, outcome):
    replacement = {"slug": "money-in-cents", "text": "Decimals.", "replace": True}
    assert (
        saved(decisions=[{"text": "First."}, replacement, {"text": text}]).outcomes[-1] == outcome
    )
