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
