import pytest

from memtoad.gate.reflog import Reflog, Row, read_reflog
from tests.engine.gate.agent import CODE, project

COMMIT = f"{CODE}; git commit -qam"


def log_of(*actions, undone=()):
    """The rows were made at 900, 800 and so on, newest first, and are named after that."""
    times = range(900, 0, -100)
    rows = [Row(str(time), time, action) for time, action in zip(times, actions)]
    return Reflog(rows, set(undone), began=5, objects_folder="nowhere")


@pytest.mark.parametrize(
    ("log", "amending", "since"),
    [
        (log_of(), False, 5),
        (log_of("commit", "commit"), False, 900),
        (log_of("automatic", "conclusion", "commit"), False, 700),
        (log_of("commit", "commit", undone=["900"]), False, 800),
        (log_of("commit", "commit", "commit").before(1), False, 700),
        (log_of("commit"), True, 0),
        (log_of("commit", "commit", "commit"), True, 800),
        (log_of("amend", "amend", "commit", "commit"), True, 600),
    ],
)
def test_an_update_counts_from_the_last_commit_that_used_one(log, amending, since):
    assert log.update_needed_since(amending=amending) == since


def test_each_way_to_commit_is_told_apart(repo):
    repo.sh(
        f"git switch -qc side; {COMMIT} a; git commit -q --amend -m b; git switch -q main;"
        "git merge -q --no-ff --no-commit side; git commit -qm c; git reset -q --hard HEAD~;"
        "git merge -q --no-ff side; git reset -q --hard HEAD~; git merge -q side;"
        "git revert --no-edit HEAD"
    )
    actions = [row.action for row in read_reflog(project(repo)).commits]
    assert actions == ["automatic", "automatic", "conclusion", "amend", "commit", "commit"]


@pytest.mark.parametrize(
    ("script", "undone"),
    [
        ("git reset -q HEAD~", ["b"]),
        ("git reset -q HEAD~2", ["a", "b"]),
        ("git reset -q HEAD~; git reset -q ORIG_HEAD", []),
        ("git checkout -q HEAD~", []),
    ],
)
def test_a_reset_takes_commits_back(repo, script, undone):
    repo.sh(f"{COMMIT} a; {COMMIT} b; {script}")
    commits = read_reflog(project(repo)).undone
    assert sorted(repo.git("log", "-1", "--format=%s", commit) for commit in commits) == undone


def test_without_a_reflog_the_history_serves(repo):
    repo.sh(f"{COMMIT} a; rm -r .git/logs")
    commits = [row.commit for row in read_reflog(project(repo)).commits]
    assert commits == repo.git("rev-list", "HEAD").split()
