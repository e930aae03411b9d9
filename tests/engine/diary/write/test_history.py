import pytest

from tests.engine.diary.saving import DIGEST, REVERSAL, refusal, saved
from tests.support import DECISIONS, SMALL_DIARY

FOLD = {"slug": "money-in-cents", "into": "money-as-decimal"}
RECORDED = {"slug": "money-in-cents", "reverses": "one-database"}


def test_an_unknown_slug_is_refused_with_its_near_miss():
    error = refusal(retire=[{"slug": "one-databse"}])
    assert (error.code, "Did you mean one-database?" in error.message) == ("not_found", True)


def test_an_entry_cannot_reverse_itself():
    assert (
        "reverses itself"
        in refusal(decisions=[{"slug": "a", "text": "A.", "reverses": "a"}]).message
    )


@pytest.mark.parametrize("slug", ["a", "z"])
def test_a_second_reversal_gets_a_warning_and_no_label(slug):
    result = saved(decisions=[REVERSAL, {**REVERSAL, "slug": slug, "text": "Floats."}])
    assert "already superseded by money-as-decimal" in result.report.published()["warnings"][0]
    assert f"superseded by {slug}" not in result.texts[DECISIONS]


def test_a_reversal_in_prose_alone_allows_a_fold():
    by_hand = "\n## money-as-decimal (May 2026)\n\nREVERSES (→ money-in-cents).\n"
    assert saved({DECISIONS: SMALL_DIARY[DECISIONS] + by_hand}, fold=[FOLD]).outcomes == ["updated"]


@pytest.mark.parametrize(
    ("reason", "label"),
    [("", "retired Jun 2026"), ("gone\n(really)", "retired Jun 2026: gone [really]")],
)
def test_a_retirement_changes_only_the_heading(reason, label):
    result = saved(retire=[{"slug": "one-database", "reason": reason, "date": "2026-06-09"}])
    assert result.texts[DECISIONS] == SMALL_DIARY[DECISIONS].replace(
        "January 2026", f"January 2026; {label}"
    )


def test_an_entry_is_retired_once():
    assert saved(retire=[{"slug": "one-database"}] * 2).outcomes == ["updated", "skipped"]


def test_retiring_a_folded_slug_leaves_its_successor_active():
    folded = saved(decisions=[REVERSAL], fold=[FOLD])
    assert saved(folded.texts, retire=[{"slug": "money-in-cents"}]).outcomes == ["skipped"]


def test_an_entry_is_folded_once():
    assert saved(decisions=[REVERSAL], fold=[FOLD, FOLD]).outcomes[-2:] == ["updated", "skipped"]


@pytest.mark.parametrize("into", ["one-database", "a"])
def test_an_entry_is_folded_only_into_its_successor(into):
    batch = {"decisions": [REVERSAL, {"slug": "a", "text": "A."}], "fold": [{**FOLD, "into": into}]}
    assert refusal(**batch).code == "not_reversed"


def test_a_decision_is_not_folded_into_a_lesson():
    lesson = {"slug": "money-as-decimal", "rule": "A.", "reverses": "money-in-cents"}
    assert refusal(lessons=[lesson], fold=[FOLD]).code == "not_reversed"


def test_a_fold_may_not_outgrow_the_limit():
    large = {**REVERSAL, "why": "x" * 40_000}
    assert refusal(decisions=[large], fold=[{**FOLD, "clause": "y" * 40_000}]).code == "too_large"


@pytest.mark.parametrize("label", ["superseded", "superseded by money-as-decimal; retired"])
def test_a_heading_that_says_superseded_gets_no_second_label(label):
    text = SMALL_DIARY[DECISIONS].replace("March 2026", f"March 2026; {label}")
    assert saved({DECISIONS: text}, decisions=[REVERSAL]).outcomes == ["added"]


def test_a_reversal_between_existing_entries_adds_only_the_label():
    result = saved(amend=[RECORDED])
    labelled = "(January 2026; superseded by money-in-cents)"
    assert result.texts[DECISIONS] == SMALL_DIARY[DECISIONS].replace("(January 2026)", labelled)
    assert result.outcomes == ["updated"]


def test_recording_a_reversal_again_is_skipped():
    assert saved(saved(amend=[RECORDED]).texts, amend=[RECORDED]).outcomes == ["skipped"]


def test_a_recorded_reversal_follows_the_renames_of_its_batch():
    renames = [{**RECORDED, "rename": "use-cents"}, {"slug": "one-database", "rename": "one-db"}]
    assert saved(amend=renames).diary.get("one-db").superseded_by == "use-cents"


def test_two_entries_cannot_be_recorded_as_reversing_each_other():
    back = {"slug": "one-database", "reverses": "money-in-cents"}
    assert "one-database is superseded" in refusal(amend=[RECORDED, back]).message


def test_a_digest_cannot_be_recorded_as_reversed():
    texts = {DECISIONS: SMALL_DIARY[DECISIONS] + DIGEST}
    assert refusal(texts, amend=[{**RECORDED, "reverses": "ship-weekly"}]).code == "digest"


def test_a_reversal_that_cannot_be_labelled_is_reported():
    text = SMALL_DIARY[DECISIONS].replace("January 2026", "January 2026; superseded")
    assert saved({DECISIONS: text}, amend=[RECORDED]).outcomes == ["skipped"]


@pytest.mark.parametrize(
    ("heading", "labelled"),
    [
        ("a-b — Call f(x) (May 2026)", "a-b — Call f(x) (May 2026; retired Jun 2026)"),
        ("a-b — Call f(x)", "a-b — Call f(x) (retired Jun 2026)"),
        ("a-b (May 2026) — Call f(x)", "a-b (May 2026) — Call f(x) (retired Jun 2026)"),
        ("[a-b](adr/1.md) (May 2026)", "[a-b](adr/1.md) (May 2026; retired Jun 2026)"),
    ],
)
def test_a_label_stays_out_of_a_title_and_a_link(heading, labelled):
    result = saved(
        {DECISIONS: f"## {heading}\n\nA.\n"}, retire=[{"slug": "a-b", "date": "2026-06"}]
    )
    assert result.texts[DECISIONS] == f"## {labelled}\n\nA.\n"


def test_a_successor_is_named_before_a_retirement_in_its_own_bracket():
    text = SMALL_DIARY[DECISIONS].replace("(January 2026)", "(January 2026) — One (retired: gone)")
    old = saved({DECISIONS: text}, amend=[RECORDED]).diary.get("one-database")
    assert (old.title, old.superseded_by, old.retired) == ("One", "money-in-cents", "gone")


def test_the_old_entry_becomes_the_end_of_the_why():
    result = saved(decisions=[{**REVERSAL, "tags": ["m"]}], fold=[FOLD])
    assert result.diary.get("money-in-cents").text == (
        "## money-as-decimal (May 2026, supersedes money-in-cents)\n\nAmounts are decimals.\n\n"
        "**Why**: Yen.\n\nBefore that (money-in-cents, March 2026): Amounts are stored as integer "
        "cents.\n\nIts why: Floats drifted in the refund report.\n\n**Tags**: m"
    )


def test_a_clause_becomes_the_why_of_an_entry_that_has_none():
    result = saved(decisions=[{**REVERSAL, "why": ""}], fold=[{**FOLD, "clause": "Cents."}])
    assert (
        result.diary.get("money-as-decimal").why
        == "Before that (money-in-cents, March 2026): Cents."
    )


def test_a_chain_folds_in_one_batch_and_keeps_every_slug():
    newest = {"slug": "fractions", "text": "Fractions.", "reverses": "money-as-decimal"}
    result = saved(
        decisions=[REVERSAL, newest], fold=[FOLD, {"slug": "money-as-decimal", "into": "fractions"}]
    )
    assert result.diary.get("fractions").supersedes == ["money-as-decimal", "money-in-cents"]


@pytest.mark.parametrize("listed", ["older", "older, money-in-cents"])
def test_a_slug_joins_those_that_the_heading_lists_once(listed):
    by_hand = (
        f"\n## money-as-decimal (May 2026, supersedes {listed})\n\nReverses (→ money-in-cents).\n"
    )
    result = saved({DECISIONS: SMALL_DIARY[DECISIONS] + by_hand}, fold=[FOLD])
    assert result.diary.get("money-as-decimal").supersedes == ["older", "money-in-cents"]


def folded_by_hand(new_body, old_body="Cents."):
    text = (
        f"## money-as-decimal (May 2026)\n\n{new_body}\n\n"
        f"## money-in-cents (March 2026; superseded by money-as-decimal)\n\n{old_body}\n"
    )
    return saved({DECISIONS: text}, fold=[FOLD]).diary.get("money-as-decimal")


def test_a_guard_that_a_formatter_joined_does_not_pass_to_the_successor():
    old = "Cents.\n\n**Applies to**: `*.py` **Forbid**: `Decimal`"
    assert folded_by_hand("Decimals.\n\n**Applies to**: `*.py`", old).forbid == ""


@pytest.mark.parametrize(
    "field", ["- **When**: Billing.", "__Tags__: m", "**Applies-to**: `a`", "**Rule**: Decimals."]
)
def test_the_history_joins_the_why_however_the_next_field_is_spelled(field):
    why = folded_by_hand(f"**Why**: Yen.\n\n{field}").why
    assert why == "Yen.\n\nBefore that (money-in-cents, March 2026): Cents."


@pytest.mark.parametrize(
    ("part", "more"), [("amend", {}), ("decisions", {"replace": True})], ids=["amend", "replace"]
)
def test_an_entry_that_names_what_was_folded_into_it_can_be_reworded(part, more):
    texts = saved(decisions=[{**REVERSAL, "why": ""}], fold=[FOLD]).texts
    change = {"slug": "money-as-decimal", "text": "Decimals.", **more}
    assert saved(texts, **{part: [change]}).outcomes == ["updated"]
