import os
import time

import pytest

from memtoad import fragments
from memtoad.gate.ignored_diary import ignored_files
from tests.engine.gate.agent import CODE, NOTE, project, runs, verdict
from tests.support import DIARY, LESSONS, SESSION, Repo

COMMIT = f"{CODE}; git commit -qam x"
DOCS = "echo more >> README.md; git commit -qm docs README.md"
PULL = f"git clone -q . ../up; (cd ../up; {COMMIT}); git pull -q ../up main"


@pytest.fixture
def hybrid(tmp_path):
    return Repo.with_diary(tmp_path / "shop", "hybrid")


def next_commit(repo, options=""):
    repo.sh(CODE)
    return verdict(repo, f"git commit -am next {options}")


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([NOTE, COMMIT], "deny"),
        ([NOTE, COMMIT, NOTE], "allow"),
        ([NOTE, COMMIT, f"touch {SESSION}"], "deny"),
        ([NOTE, COMMIT, DOCS], "deny"),
        ([NOTE, DOCS], "allow"),
        ([NOTE, PULL], "allow"),
        ([NOTE, "git switch -qc side", COMMIT, "git switch -q main"], "deny"),
        ([NOTE, COMMIT, "git reset -q --soft HEAD~"], "allow"),
        ([NOTE, COMMIT, COMMIT, "git reset -q --soft HEAD~2"], "allow"),
        ([NOTE, COMMIT, COMMIT, "git reset -q --soft HEAD~"], "deny"),
        ([NOTE, COMMIT, f"{CODE}; git stash -q"], "deny"),
        ([NOTE, COMMIT, "git commit -q --amend -m y"], "deny"),
        ([NOTE, COMMIT, "rm -r .git/logs"], "deny"),
    ],
)
def test_a_note_serves_one_commit_of_code(hybrid, commands, expected):
    for command in commands:
        runs(hybrid, command)
    assert next_commit(hybrid) == expected


def test_each_amend_shares_the_update_of_its_commit(hybrid):
    for command in (NOTE, COMMIT, f"{COMMIT} --amend"):
        assert runs(hybrid, command) == ""
    assert next_commit(hybrid, "--amend") == "allow"


@pytest.mark.parametrize(("age", "expected"), [(30, "allow"), (90, "deny")])
def test_a_commit_that_no_hook_saw_is_compared_by_time(hybrid, age, expected):
    hybrid.sh(f"{NOTE}; {COMMIT}", GIT_COMMITTER_DATE=f"{int(time.time()) - 60} +0000")
    os.utime(hybrid / SESSION, (time.time() - age,) * 2)
    assert next_commit(hybrid) == expected


def test_a_note_that_was_undone_is_no_update(hybrid):
    assert next_commit(hybrid) == "deny"
    hybrid.data("note", "Meant for another project.")
    hybrid.data("undo")
    assert next_commit(hybrid) == "deny"


def test_a_starter_is_no_update(hybrid):
    starter = f"=== session_context.md\n{hybrid.read(SESSION)}".replace("\n", "\r\n")
    hybrid.write(fragments.FILE, starter)
    os.utime(hybrid / SESSION)
    assert next_commit(hybrid) == "deny"
    hybrid.sh(NOTE)
    assert next_commit(hybrid) == "allow"


def test_a_file_behind_a_symlink_counts_as_ignored(hybrid):
    hybrid.sh(f"mv {LESSONS} elsewhere.md; ln -s ../elsewhere.md {LESSONS}")
    assert ignored_files(project(hybrid), DIARY) == [LESSONS, SESSION]
