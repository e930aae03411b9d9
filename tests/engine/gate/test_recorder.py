import json

import pytest

from tests.engine.gate.agent import CODE, DECIDE, NOTE, count, runs, state, state_file
from tests.support import Repo

COMMIT = f"{CODE}; git commit -qam x"


@pytest.mark.parametrize(
    ("command", "added"),
    [
        (f"{COMMIT}; {COMMIT}", 2),
        (f"{COMMIT} && false", 1),
        ("git revert --no-edit HEAD", 1),
        ("git commit -m nothing", 0),
        ("git commit -m nothing | cat", 0),
        ("git commit --amend -qm y", 0),
        ("git checkout -q HEAD~ && git checkout -q main", 0),
    ],
)
def test_each_real_commit_counts_once(repo, command, added):
    runs(repo, COMMIT)
    runs(repo, command)
    assert count(repo) == 1 + added


@pytest.mark.parametrize("mode", ["shared", "private"])
def test_a_decision_is_a_full_run(tmp_path, mode):
    repo = Repo.with_diary(tmp_path, mode)
    runs(repo, COMMIT)
    runs(repo, f"sleep 0.02; {DECIDE}; {COMMIT}")
    date = repo.sh("TZ=UTC git log -1 --date=format-local:%FT%TZ --format=%cd").strip()
    assert state(repo) == {
        "commits_since_last_full": 0,
        "last_full_run_commit": repo.git("rev-parse", "HEAD"),
        "last_full_run_date": date,
    }


def test_counting_can_begin_before_the_first_commit(repo):
    repo.sh("rm -rf .git; git init -q; git add src")
    runs(repo, f"{COMMIT}; {COMMIT}")
    assert count(repo) == 2


@pytest.mark.parametrize("command", ["ls", "git commit -m nothing | cat"])
def test_earlier_commits_are_not_counted(repo, command):
    runs(repo, command)
    assert not state_file(repo).exists()


@pytest.mark.parametrize("damage", ["{", '{"commits_since_last_full": true}', "[]"])
def test_damaged_state_starts_afresh(repo, damage):
    state_file(repo).write_text(damage)
    runs(repo, COMMIT)
    assert count(repo) == 1


def test_stored_state_is_carried_on_whole(repo):
    stored = {"commits_since_last_full": 3, "last_full_run_commit": "abc", "other": [1]}
    state_file(repo).write_text(json.dumps(stored))
    runs(repo, f"{NOTE}; {COMMIT}; {COMMIT}")
    assert state(repo) == {**stored, "commits_since_last_full": 5, "last_full_run_date": None}
