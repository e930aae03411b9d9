from tests.engine.gate.agent import CODE
from tests.support import Repo


def test_an_error_fails_the_check(repo):
    repo.sh(f"{CODE}; git add -A")
    [error] = repo.data("check", "--staged", code=1)["errors"]
    assert (error["code"], error["file"]) == ("no_diary_update", "staged changes")


def test_the_last_line_gives_the_totals(repo):
    assert repo.run("check").stdout.endswith("3 entries, 0 errors, 1 warnings.\n")


def test_quiet_prints_only_what_concerns_the_commit(tmp_path):
    repo = Repo.with_diary(tmp_path, commit_gate="warn")
    repo.sh(f"{CODE}; git add -A")
    [line] = repo.run("check", "--staged", "--quiet").stdout.splitlines()
    assert line.startswith("staged changes: warning: this commit changes code")


def test_a_repository_without_a_diary_is_not_gated(tmp_path):
    repo = Repo.create(tmp_path)
    repo.sh(f"{CODE}; git add -A")
    assert repo.data("check", "--staged")["errors"] == []
