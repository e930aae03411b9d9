"""A bad record is repaired or skipped alone."""

import pytest

from tests.support import LESSONS
from tests.tools.importers.driver import TOKEN


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"Deploy with {TOKEN}.", "GitHub token"),
        ({"content": "A secret in a tag.", "tags": [TOKEN]}, "GitHub token"),
        pytest.param("long " * 14_000, "64 KB", id="too long"),
        ({"content": " "}, "no text"),
        (7, "neither"),
    ],
)
def test_a_bad_record_is_skipped_with_its_cause_and_stops_no_other(repo, row, cause):
    repo.store_lessons(row, "Poll slowly.")
    report = repo.data("import", "cmemory")
    assert cause in report["skipped"][0]["reason"]
    assert [record["name"] for record in report["added"]] == ["poll-slowly"]


def test_a_secret_reaches_neither_the_report_nor_the_diary(repo):
    repo.store_lessons(f"Deploy with {TOKEN}.", "Poll slowly.")
    printed = repo.run("import", "cmemory", "--json").stdout
    assert "a1b2" not in (printed + repo.read(LESSONS)).lower()


def test_what_only_looks_like_a_secret_can_be_let_through(repo):
    repo.store_lessons(f"The docs use {TOKEN} as their example.")
    assert repo.outcomes("cmemory", "--allow-secrets") == {"added": 1}
    assert repo.outcomes("cmemory", "--allow-secrets") == {"already_there": 1}
    assert repo.run("check").returncode == 0


def test_an_unclear_date_is_kept_as_text(repo):
    repo.store_lessons({"content": "Either month.", "createdAt": "01/02/2026"})
    repo.data("import", "cmemory")
    assert "Either month.\n\nDate: 01/02/2026" in repo.read(LESSONS)


def test_a_nul_or_a_broken_character_is_replaced(repo):
    repo.store_lessons("Nul\0byte and \ud800.")
    repo.data("import", "cmemory")
    assert "Nul byte and \ufffd." in repo.read(LESSONS)
