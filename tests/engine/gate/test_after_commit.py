import json

import pytest

from tests.engine.gate.agent import CODE, DECIDE, NOTE, count, runs, state, state_file
from tests.support import Repo

COMMIT = f"{CODE}; git commit -qam x"


def test_a_commit_that_the_gate_could_not_see_is_reported(repo):
    runs(repo, "ls")
    repo.write("../ship.sh", COMMIT)
    said = runs(repo, "sh ../ship.sh")
    assert "(src/app.py) with no diary update. Run the committer skill or `" in said
    assert 'note --stage "WHY"`, then `git commit --amend' in said


def test_it_is_reported_once(repo):
    assert runs(repo, COMMIT)
    assert runs(repo, "git checkout -qb other") == ""


def test_a_miss_below_the_last_commit_cannot_be_amended(repo):
    assert runs(repo, f"{COMMIT}; {NOTE}; {COMMIT}").endswith("then commit the diary.")


def test_a_commit_in_another_project_is_reported(repo):
    Repo.with_diary(repo / "../other")
    assert "src/app.py" in runs(repo, f"(cd ../other; {COMMIT})")


@pytest.mark.parametrize(
    "command",
    [
        f"{NOTE}; {COMMIT}",
        f"{CODE}; MEMTOAD_SKIP=1 git commit -qam x",
        f"{CODE}; git commit -qam '[skip diary]'",
        f"{COMMIT}; {NOTE}; git commit -qa --amend -m y",
        f"{NOTE}; {COMMIT}; git revert --no-edit HEAD",
        f"{COMMIT}; git revert -n HEAD",
    ],
)
def test_a_commit_within_the_rule_is_not_reported(repo, command):
    assert runs(repo, command) == ""


@pytest.mark.parametrize("then", ["true", "git reset -q --soft HEAD~; git commit -qm y"])
def test_an_ignored_update_excuses_a_commit(tmp_path, then):
    repo = Repo.with_diary(tmp_path, "private")
    assert runs(repo, f"{NOTE}; sleep 0.02; {COMMIT}; {then}") == ""


def test_a_gate_that_is_off_reports_nothing(tmp_path):
    assert runs(Repo.with_diary(tmp_path, commit_gate="off"), COMMIT) == ""


@pytest.mark.parametrize("mode", ["shared", "hybrid"])
def test_a_new_entry_that_a_commit_leaves_behind_is_named_once(tmp_path, mode):
    repo = Repo.with_diary(tmp_path, mode, commit_gate="warn")
    repo.save(lessons=[{"slug": "no-naps", "rule": "Do not nap."}])
    commit = f"{CODE}; git commit -qm x src"
    assert "left new entries behind (no-naps)" in runs(repo, commit)
    assert "behind" not in runs(repo, commit)


def test_an_entry_that_is_committed_or_only_relabelled_is_not(repo):
    repo.save(lessons=[{"slug": "no-naps", "rule": "Do not nap."}])
    assert runs(repo, COMMIT) == ""
    repo.data("retire", "no-naps")
    assert "behind" not in runs(repo, f"{CODE}; git commit -qm x src")


@pytest.mark.parametrize("value", ["0", "", "''"])
def test_a_variable_that_is_turned_off_waives_nothing(repo, value):
    assert "no diary update" in runs(repo, f"{CODE}; MEMTOAD_SKIP={value} git commit -qam x")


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
