import json
from pathlib import Path

import pytest

from memtoad.commands.show import show
from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.search import search
from tests.support import LESSONS, context

RULE = "**Rule**: Round invoices with `compute_tax`.\n\n**When**: rounding invoices"
GONE = "`compute_tax` is no longer in the code"


def read(shop):
    """Return the marks that `search` gives, having made sure that `show` gives the same."""
    [hit] = search(shop.project, "invoices")
    shown = show(shop.project, Diary.read(shop.project), [hit.entry.slug])
    assert shown.data["stale"] == [gone.published() for gone in hit.stale]
    return [gone.describe() for gone in hit.stale]


@pytest.fixture
def marked(shop):
    shop.record(RULE)
    shop.change("mv src/tax.py ..")
    assert shop.marks() == [GONE]
    return shop


def test_a_stored_mark_is_read_without_git(marked, git_calls):
    git_calls.clear()
    assert (read(marked), git_calls) == ([GONE], [])


def test_a_mark_ends_when_the_code_returns(marked):
    marked.sh("mv ../tax.py src/")
    assert read(marked) == []


def test_a_mark_ends_when_its_entry_is_edited(marked):
    marked.write(LESSONS, marked.read(LESSONS).replace("with `compute_tax`", "once"))
    assert read(marked) == []


@pytest.mark.parametrize("damage", [{"marks": []}, {"marks": {"a": [[]]}, "places": {}}])
def test_a_damaged_store_reads_as_empty(marked, damage):
    Path(marked.project.cache_path("stale.json")).write_text(json.dumps(damage))
    assert read(marked) == []


def test_a_prompt_brings_the_mark_with_the_entry(marked):
    assert GONE in context(marked.hook("UserPromptSubmit", prompt="rounding invoices"))


@pytest.mark.parametrize(
    ("cited", "is_checked"), [("src/cart/items.py", False), ("cart/items.py", True)]
)
def test_a_path_that_is_gone_is_marked_at_once(shop, cited, is_checked):
    shop.record(f"Count invoices in `{cited}`.")
    if is_checked:
        shop.marks()
    assert read(shop) == []
    shop.sh("rm src/cart/items.py")
    known = "no longer exists" if is_checked else "is not in this work tree"  # or is only planned
    assert read(shop) == [f"`{cited}` {known}"]


def test_a_rename_is_told_once_and_only_while_it_holds(shop):
    shop.record("Round invoices in `src/tax.py`.")
    shop.change("mv src/tax.py src/vat.py")
    shop.marks()
    assert read(shop) == ["`src/tax.py` was renamed to `src/vat.py`"]
    shop.sh("rm src/vat.py")
    assert read(shop) == ["`src/tax.py` no longer exists"]
    shop.sh("touch src/tax.py")
    assert read(shop) == []


@pytest.mark.parametrize("words", ["in `dist/app.js`", "in `x.py`", "here. We removed `src/x.py`"])
def test_a_path_that_need_not_be_here_is_not_marked(shop, words):
    shop.record(f"Round invoices {words}.")
    assert read(shop) == []


def test_a_path_that_check_found_planned_or_ignored_is_not_marked(shop):
    shop.sh("echo local.py > .gitignore && touch src/local.py")
    shop.record("Round invoices in `src/planned.py` and `src/local.py`.")
    shop.marks()
    shop.sh("rm src/local.py")
    assert read(shop) == []


def test_a_path_that_was_missing_at_its_save_is_not_marked(shop):
    shop.write(LESSONS, "# Lessons Learned\n")
    lesson = {"slug": "round-once", "rule": "Round invoices in `src/planned.py`.", "why": "Cents."}
    save(shop.project, {"lessons": [lesson]})
    assert read(shop) == []


@pytest.mark.parametrize("pin", ["", "\n**Pinned**: yes"])
def test_no_briefing_states_a_stale_rule_without_its_mark(shop, pin):
    shop.record(RULE + pin)
    shop.sh("rm src/tax.py")
    shop.marks()
    requests = [Request(str(shop.root), budget) for budget in range(50, 400, 10)]
    texts = [brief(shop.project, request).text for request in requests]
    assert {(GONE in text, "Round invoices" in text) for text in texts} == {
        (False, False),
        (True, True),
    }
