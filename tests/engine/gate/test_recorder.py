import json
import os

import pytest

from tests.engine.gate.agent import CODE, DECIDE, NOTE, after, count, runs, state, state_file
from tests.support import DECISIONS, Repo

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
    after(repo, command)
    assert not state_file(repo).exists()


@pytest.mark.parametrize("damage", ["{", '{"commits_since_last_full": true}', "[]"])
def test_damaged_state_starts_afresh(repo, damage):
    state_file(repo).write_text(damage)
    state_file(repo, "memtoad_last_recorded").write_bytes(b"\xff")
    runs(repo, COMMIT)
    assert count(repo) == 1


def test_stored_state_is_carried_on_whole(repo):
    stored = {"commits_since_last_full": 3, "last_full_run_commit": "abc", "other": [1]}
    state_file(repo).write_text(json.dumps(stored))
    state_file(repo, "memtoad_last_recorded").write_text(f"1:2 {repo.git('rev-parse', 'HEAD')}")
    repo.sh(f"{NOTE}; {COMMIT}; {COMMIT}")
    after(repo, "ls")
    assert state(repo) == {**stored, "commits_since_last_full": 5, "last_full_run_date": None}


@pytest.mark.parametrize(("later", "counted"), [(0.5, 0), (1.5, 1)])
def test_a_packed_commit_takes_in_a_decision_of_the_same_second(tmp_path, later, counted):
    repo = Repo.with_diary(tmp_path, "private")
    runs(repo, "ls")
    second = int(repo.git("log", "-1", "--format=%ct")) + 60
    repo.sh(f"{COMMIT}; git repack -qad", GIT_COMMITTER_DATE=f"{second} +0000")
    os.utime(repo / DECISIONS, (second + later, second + later))
    after(repo, "ls")
    assert count(repo) == counted
