import re

import pytest

from memtoad.text.dates import today
from tests.engine.diary.saving import REVERSAL, refusal, saved
from tests.support import DECISIONS, SMALL_DIARY

CENTS = "Amounts are stored as integer cents."
REPLACEMENT = {
    "slug": "no-naive-datetimes",
    "rule": "Use zones.",
    "why": "Clocks.",
    "replace": True,
}

RULE = "never call `datetime.utcnow()` in  billing code"
SIMILAR = {"text": "Store all amounts as integer cents.", "why": "Sums."}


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


def test_a_new_entry_is_dated_this_month():
    assert saved(lessons=[{"slug": "a", "rule": "A."}]).diary.get("a").day == today().without_day()


def test_a_derived_slug_steps_aside_for_one_that_is_taken():
    [effect] = saved(
        decisions=[{"text": "Money in cents", "slug": "money-cents"}, {"text": "Money: cents!"}]
    ).report.results[1:]
    assert re.fullmatch("money-cents-[0-9a-f]{4}", effect.name)


def test_a_taken_slug_is_refused_with_its_place():
    error = refusal(lessons=[{"rule": "a", "slug": "Money-In-Cents"}])
    assert (error.code, f"({DECISIONS}:5)" in error.message) == ("slug_exists", True)


def test_fields_that_fit_alone_may_be_too_large_together():
    assert refusal(lessons=[{"rule": "x" * 40_000, "why": "y" * 40_000}]).code == "too_large"


@pytest.mark.parametrize(
    ("fields", "warnings"),
    [
        ({}, ["be-kind has no Why."]),
        ({"why": "B.", "forbid": "x", "applies_to": ["*.py"]}, []),
    ],
)
def test_a_gap_in_a_new_entry_gets_a_warning(fields, warnings):
    assert (
        saved(lessons=[{"slug": "be-kind", "rule": "A.", **fields}]).report.published()["warnings"]
        == warnings
    )


def test_repeats_add_each_of_their_tags_once():
    result = saved(decisions=[{"text": CENTS, "tags": ["a"]}, {"text": CENTS, "tags": ["A", "b"]}])
    assert result.diary.get("money-in-cents").tags == ["a", "b"]


def test_a_repeat_of_history_says_so():
    retired = saved(retire=[{"slug": "money-in-cents"}])
    [effect] = saved(retired.texts, decisions=[{"text": CENTS}]).report.results
    assert effect.reason == "already recorded, and retired"


def test_history_comes_back_under_a_new_slug():
    retired = saved(retire=[{"slug": "money-in-cents"}])
    assert saved(retired.texts, decisions=[{"text": CENTS, "slug": "cents"}]).outcomes == ["added"]


def test_a_replacement_keeps_the_short_fields_that_it_does_not_give():
    entry = saved(lessons=[{**REPLACEMENT, "tags": []}]).diary.get("no-naive-datetimes")
    assert (entry.statement, entry.applies_to, entry.tags) == ("Use zones.", ["src/billing/**"], [])


def test_a_second_replacement_builds_on_the_first():
    result = saved(lessons=[{**REPLACEMENT, "forbid": "now"}, {**REPLACEMENT, "rule": "Use UTC."}])
    assert result.diary.get("no-naive-datetimes").forbid == "now"


def test_a_replacement_keeps_the_reversal():
    replacement = {"slug": "money-as-decimal", "text": "Fractions.", "replace": True}
    result = saved(saved(decisions=[REVERSAL]).texts, decisions=[replacement])
    assert result.diary.get("money-as-decimal").reverses == ["money-in-cents"]


@pytest.mark.parametrize(
    ("date", "outcome"),
    [("January 2026", "updated"), ("February 2026", "skipped"), ("May 2026", "updated")],
)
def test_the_same_replacement_changes_only_the_date(date, outcome):
    result = saved(saved(lessons=[REPLACEMENT]).texts, lessons=[{**REPLACEMENT, "date": date}])
    assert (result.outcomes, result.diary.get("no-naive-datetimes").date) == ([outcome], date)


def test_a_replacement_without_a_why_gets_a_warning():
    warnings = saved(lessons=[{**REPLACEMENT, "why": ""}]).report.published()["warnings"]
    assert warnings == ["no-naive-datetimes has no Why."]


@pytest.mark.parametrize(
    "batch",
    [
        {"lessons": [{**REPLACEMENT, "slug": "one-database"}]},
        {"decisions": [{"slug": "no-naive-datetimes", "text": "A.", "replace": True}]},
    ],
)
def test_a_replacement_cannot_change_the_kind(batch):
    assert refusal(**batch).code == "slug_exists"


def test_a_folded_slug_does_not_replace_its_successor():
    folded = saved(
        decisions=[REVERSAL], fold=[{"slug": "money-in-cents", "into": "money-as-decimal"}]
    )
    replacement = {"slug": "money-in-cents", "text": "A.", "replace": True}
    assert refusal(folded.texts, decisions=[replacement]).code == "slug_exists"


def test_a_repeat_pins_the_entry():
    lesson = {"slug": "quote-paths", "rule": "Quote paths."}
    again = saved(saved(lessons=[lesson]).texts, lessons=[{**lesson, "pinned": True}])
    assert (again.outcomes, again.diary.get("quote-paths").pinned) == (["updated"], True)


def test_a_replacement_keeps_what_it_leaves_out():
    kept = {"why": "It broke.", "pinned": True, "on_error": ["a, `b`. **Why**: c"]}
    first = saved(lessons=[{"slug": "quote-paths", "rule": "Quote.", **kept}])
    second = saved(first.texts, lessons=[{"slug": "quote-paths", "rule": "All.", "replace": True}])
    assert kept.items() <= second.diary.get("quote-paths").published().items()


def test_a_slug_that_says_little_is_saved_with_a_warning():
    result = saved(lessons=[{"slug": "misc", "rule": "Quote paths.", "why": "It broke."}])
    assert [warning.code for warning in result.report.warnings] == ["vague_slug"]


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
