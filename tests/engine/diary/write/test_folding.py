import pytest

from tests.engine.diary.saving import REVERSAL, saved
from tests.support import DECISIONS, SMALL_DIARY

FOLD = {"slug": "money-in-cents", "into": "money-as-decimal"}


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
