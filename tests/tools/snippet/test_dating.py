import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.snippet.dating import entry_key, note_key
from tests.support import DECISIONS, SESSION
from tests.tools.inline_repo import InlineRepo
from tests.tools.snippet.dated_work import MARCH_10, commit_on, decide, decided, touch


@pytest.fixture
def private(tmp_path):
    """A diary without history, whose decision of March 2026 was last written on the 10th."""
    repo = InlineRepo.with_diary(tmp_path / "shop", "private")
    touch(repo, DECISIONS, "2026-03-10")
    return repo


def test_without_history_no_day_is_made_up(private):
    assert (
        "**money-in-cents** (March 2026, day unknown)" in private.run("snippet", *MARCH_10).stdout
    )


def test_an_entry_that_may_belong_to_the_period_is_counted_and_left_out(private):
    done = private.run("snippet", "--range", "2026-03-09", "2026-03-09")
    assert "money-in-cents" not in done.stdout
    assert "Left out 1 item that may belong to this period" in done.stderr


def test_an_entry_is_no_newer_than_its_file(private):
    assert private.data("snippet", "--range", "2026-03-11", "2026-03-31")["warnings"] == []


def test_a_day_in_the_heading_wins_and_an_adopted_diary_keeps_its_months(repo):
    decide(repo, "imported", "10 March 2026")
    repo.commit()
    assert decided(repo) == {}
    month = decided(repo, "--range", "2026-03-01", "2026-03-31")
    assert month == {"imported": "2026-03-10", "money-in-cents": None}


def test_an_uncommitted_entry_has_the_day_of_its_files_last_change(repo):
    decide(repo, "waiting")
    touch(repo, DECISIONS, "2026-03-10")
    assert decided(repo, *MARCH_10) == {"waiting": "2026-03-10"}


def test_a_hand_written_note_without_a_date_is_dated_by_git(repo):
    repo.append(SESSION, "\n## Previous Session (earlier) — **Coupons**\n\nThey stack now.\n")
    commit_on(repo, "2026-03-10")
    assert "Done:\n- Coupons …\n" in repo.run("snippet", *MARCH_10, "--format", "standup").stdout


@given(st.text(st.characters(exclude_characters="\r\n")))
def test_a_label_or_a_list_marker_does_not_change_a_key(text):
    assert entry_key(f"## `One-Slug` (March 2026; {text})") == "one-slug"
    assert note_key(f"- **2026-03** on `main`: x{text}") == note_key(f"1. x{text}")
