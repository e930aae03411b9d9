import time
from pathlib import Path

import pytest

from memtoad.diary.stale.remembered import remembered_marks
from memtoad.recall.briefing.compose import Request, brief
from tests.support import context

RULE = "**Rule**: Round invoices with `compute_tax`.\n\n**When**: rounding invoices"
GONE = "`compute_tax` is no longer in the code"


def test_files_that_are_all_there_cost_no_git(shop, git_calls):
    shop.record("Round in `src/tax.py`.\n\n**Applies to**: `src/cart/**`")
    assert (shop.marks(remembered_marks), git_calls) == ([], [])


def test_git_is_asked_once_while_the_file_that_holds_a_name_is_edited(shop, git_calls):
    shop.record(f"{RULE} in `tax.py` or `other/repo.py`")
    shop.marks(remembered_marks)
    assert git_calls
    git_calls.clear()
    shop.change("echo more >> src/tax.py")
    assert (shop.marks(remembered_marks), git_calls) == ([], [])


def test_a_mark_is_remembered(shop, git_calls):
    shop.record(RULE)
    shop.change("rm src/tax.py")
    shop.marks(remembered_marks)
    git_calls.clear()
    assert (shop.marks(remembered_marks), git_calls) == ([GONE], [])


@pytest.mark.parametrize("script", ["rm src/tax.py", "echo 'def compute_taxes(): 1' > src/tax.py"])
def test_a_loss_since_the_last_answer_is_noticed(shop, script):
    shop.record(RULE)
    assert shop.marks(remembered_marks) == []
    shop.sh(script)
    assert shop.marks(remembered_marks) == [GONE]


@pytest.mark.parametrize("script", ["mv ../tax.py src/", "mv ../tax.py b.py && git add b.py"])
def test_a_return_since_the_last_answer_is_noticed(shop, script):
    shop.record(RULE)
    shop.sh("mv src/tax.py ..")
    assert shop.marks(remembered_marks) == [GONE]
    shop.sh(script)
    assert shop.marks(remembered_marks) == []


def test_when_time_is_up_nothing_is_said_and_git_is_left_alone(shop, git_calls):
    shop.record(RULE)
    shop.change("rm src/tax.py")
    assert shop.marks(lambda project, entries: remembered_marks(project, entries, 0)) == []
    git_calls.clear()
    assert (shop.marks(remembered_marks), git_calls) == ([], [])


def test_a_damaged_answer_is_found_out_again(shop):
    shop.record(RULE)
    shop.change("rm src/tax.py")
    shop.marks(remembered_marks)
    [answer] = Path(shop.project.derived_path("stale")).iterdir()
    answer.write_text('{"expires": []}')
    assert shop.marks(remembered_marks) == [GONE]


def test_a_prompt_brings_the_mark_with_the_entry(shop):
    shop.record(RULE)
    shop.sh("rm src/tax.py")
    assert GONE in context(shop.hook("UserPromptSubmit", prompt="rounding invoices"))


def test_search_gives_the_mark(shop):
    shop.record(RULE)
    shop.sh("rm src/tax.py")
    assert GONE in shop.run("search", "invoices").stdout


@pytest.mark.parametrize("pin", ["", "\n**Pinned**: yes"])
def test_no_briefing_states_a_stale_rule_without_its_mark(shop, pin):
    shop.record(RULE + pin)
    shop.sh("rm src/tax.py")
    requests = [Request(str(shop.root), budget) for budget in range(50, 400, 10)]
    texts = [brief(shop.project, request).text for request in requests]
    assert {(GONE in text, "Round invoices" in text) for text in texts} == {
        (False, False),
        (True, True),
    }


@pytest.mark.parametrize(("name", "asks_again"), [("compute_tax", False), ("some_library", True)])
def test_only_an_answer_that_needed_history_grows_old(
    shop, git_calls, monkeypatch, name, asks_again
):
    shop.record(f"Round with `{name}`.")
    shop.marks(remembered_marks)
    git_calls.clear()
    next_year = time.time() + 365 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: next_year)
    shop.marks(remembered_marks)
    assert bool(git_calls) == asks_again


def test_an_entry_whose_files_are_there_is_given_without_a_kept_answer(shop):
    shop.record("**Rule**: Round invoices in `src/tax.py`.")
    assert "Round invoices" in brief(shop.project, Request(str(shop.root))).text
    assert not Path(shop.project.derived_path("stale")).exists()


def test_a_file_that_is_lost_after_indexing_is_noticed(shop):
    shop.record("**Rule**: Round invoices in `src/tax.py`.")
    assert "stale" not in shop.run("search", "invoices").stdout
    shop.sh("rm src/tax.py")
    assert "`src/tax.py` no longer exists" in shop.run("search", "invoices").stdout


def test_a_briefing_searches_the_code_once_for_pinned_and_other_entries(shop, git_calls):
    shop.learn(f"{RULE}\n**Pinned**: yes", slug="pinned-rule")
    shop.record(RULE)
    git_calls.clear()
    brief(shop.project, Request(str(shop.root)))
    assert len([call for call in git_calls if "grep" in call]) == 1
