"""What `import` prints."""

import pytest

from tests.tools.importers.driver import ImportingRepo


@pytest.fixture
def repo(repo):
    return ImportingRepo(repo.root)


def test_a_dry_run_shows_the_diff_and_what_would_become_of_each_record(repo):
    repo.store_lessons("Poll slowly.")
    preview = repo.run("import", "cmemory", "--dry-run").stdout
    assert "+**Rule**: Poll slowly." in preview
    assert "would add: lesson poll-slowly (lessons.json #1)" in preview


def test_the_last_line_accounts_for_every_record(repo):
    repo.store_lessons("Poll slowly.", "Poll slowly.", 7)
    last_line = repo.run("import", "cmemory").stdout.splitlines()[-1]
    assert last_line.startswith("3 records in ")
    assert last_line.endswith(": 1 added, 0 updated, 1 already there, 1 skipped.")


def test_a_store_cannot_drive_the_terminal(repo):
    repo.store_lessons("Poll \x1b[2J slowly.")
    assert "Poll \ufffd[2J slowly." in repo.run("import", "cmemory", "--dry-run").stdout


def test_only_momento_has_projects(repo):
    assert "only for momento" in repo.error("import", "adr", "--project", "shop", code=2)["message"]
