import pytest

from tests.engine.gate.agent import after, before, runs, verdict
from tests.support import Repo

BAD = "echo 'now = utcnow()' >> src/billing/due.py"
COMMIT = "git commit -qam x"


@pytest.fixture
def repo(tmp_path):
    repo = Repo.with_diary(tmp_path, commit_gate="off", recall="off")
    repo.write("src/billing/due.py", "total = 1\n")
    repo.write("src/billing/old.py", "then = utcnow(zone)\n")
    repo.commit()
    runs(repo, "ls")
    return repo


@pytest.mark.parametrize("command", [COMMIT, "git commit -am '[skip diary]'"])
def test_a_line_from_the_shell_is_denied_at_the_commit(repo, command):
    repo.sh(BAD)
    assert "src/billing/due.py:2: `now = utcnow()` breaks" in before(repo, command).denial


def test_a_line_that_the_command_itself_removes_is_not_denied(repo):
    repo.sh(BAD)
    assert verdict(repo, f"sed -i s/utcnow/aware/ src/billing/due.py && {COMMIT}") == "allow"


def test_a_line_that_could_not_be_foreseen_is_reported(repo):
    repo.write("../ship.sh", f"{BAD}; {COMMIT}")
    said = runs(repo, "sh ../ship.sh")
    quotes = ["src/billing/due.py:2", "Never call", "moved by a day", "git commit --amend"]
    assert [quote for quote in quotes if quote not in said] == []


@pytest.mark.parametrize(
    ("work", "command"),
    [
        (BAD, f"MEMTOAD_SKIP=1 {COMMIT}"),
        ("echo 'utcnow()  # no-naive-datetimes' >> src/billing/due.py", COMMIT),
        ("cd src/billing; cat old.py >> due.py; rm old.py", COMMIT),
        (f"git switch -qc b; {BAD}; {COMMIT}; git switch -q -; git merge --squash b", COMMIT),
        (f"git switch -qc b; {BAD}; {COMMIT}; git switch -q -", f"git cherry-pick -n b; {COMMIT}"),
        (f"git switch -qc b; {BAD}; {COMMIT}; git switch -q -", "git merge --no-ff -m x b"),
        (f"git rm -q src/billing/old.py; {COMMIT}; git revert -n HEAD", COMMIT),
    ],
)
def test_a_waived_moved_or_replayed_line_passes(repo, work, command):
    repo.sh(work)
    after(repo, "ls")
    assert (verdict(repo, command), runs(repo, command)) == ("allow", "")


@pytest.mark.parametrize("options", ["", "--amend --allow-empty"])
def test_a_line_that_the_same_command_took_back_is_not_reported(repo, options):
    mend = f"echo 'total = 1' > src/billing/due.py; {COMMIT} {options}"
    assert runs(repo, f"{BAD}; {COMMIT}; {mend}") == ""
