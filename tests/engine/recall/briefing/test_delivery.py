import pytest

from memtoad.recall.briefing.compose import Request
from memtoad.recall.briefing.delivery import brief_context
from memtoad.session_facts import SessionFacts
from tests.support import DECISIONS, LESSONS, SESSION

SHOWN = ("s", "")


@pytest.fixture
def start(project):
    return lambda: brief_context(project, Request(project.root), SessionFacts(*SHOWN))


def edit(shop, name, old, new):
    assert old in shop.read(name)
    shop.write(name, shop.read(name).replace(old, new))


def test_a_resume_with_no_change_is_told_nothing(start):
    assert start()
    assert start() == ""


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        (SESSION, "takes orders", "is shut", ")\nThe shop is shut."),
        (
            SESSION,
            "Sessions\n\n",
            "Sessions\n\n- **2026-03-03**: Hi.\n",
            "notes\n- 2026-03-03: Hi.",
        ),
        (SESSION, "old cart.\n", "old cart.\n3. Paint.\n", "New open items\n3. Paint."),
        (SESSION, "2. Remove the old cart.\n", "", "reworded\n- Remove the old cart."),
        (SESSION, "## Open", "## Arc\n\nUphill.\n\n## Open", "Arc\nUphill."),
        (DECISIONS, "Floats drifted", "Sums drifted", "Why: Sums drifted"),
        (DECISIONS, "## one-", "## a-b (May 2026)\n\nNew.\n\n## one-", "New entries\n- a-b: New."),
        (DECISIONS, "(March 2026)", "(March 2026; retired May 2026: moot)", "cents: retired"),
        (DECISIONS, "## money-in-cents", "## cash-in-cents", "money-in-cents: not in the diary"),
    ],
)
def test_a_resume_is_told_a_change_once_and_nothing_else(shop, start, name, old, new, told):
    start()
    edit(shop, name, old, new)
    update = start()
    assert told in update
    assert [known for known in ("takes orders", "utcnow", "finance") if known in update] == []
    assert start() == ""


def test_other_line_endings_are_no_change(shop, start):
    start()
    for name in (SESSION, DECISIONS, LESSONS):
        edit(shop, name, "\n", "\r\n")
    assert start() == ""


def test_a_change_too_large_to_list_is_counted(start, learn):
    start()
    for number in range(400):
        learn(f"mind-the-gap-{number}", "Mind it.")
    update = start()
    assert f"Left out: {400 - update.count('mind-the-gap')} more changes" in update


def test_a_damaged_record_brings_the_whole_briefing(start):
    start()
    SessionFacts(*SHOWN).keep("snapshot", "[1,")
    assert "takes orders" in start()


def test_only_an_entry_given_with_its_why_counts_as_shown(start, learn):
    learn("stay-offline", "No network.\n\n**Why**: Ships.\n\n**Pinned**: yes")
    start()
    slugs = ["stay-offline", "money-in-cents"]
    assert [slug for slug in slugs if slug in SessionFacts(*SHOWN)] == ["stay-offline"]


def test_an_entry_that_changed_and_was_only_named_may_be_shown_again(shop, start):
    start()
    SessionFacts(*SHOWN).add_new(["money-in-cents"])
    edit(shop, DECISIONS, "Amounts are", "Long. " * 2000)
    assert "money-in-cents" in start()
    assert "money-in-cents" not in SessionFacts(*SHOWN)


def test_a_subagent_gets_all_but_the_notes(project):
    text = brief_context(project, Request(project.root, with_notes=False), SessionFacts("s", "sub"))
    parts = ["takes orders", "Split the cart", "Add coupons", "money-in-cents"]
    assert [part for part in parts if part not in text] == ["Split the cart"]
