import pytest

from tests.engine.gate.agent import CODE, NOTE
from tests.support import SOURCE


@pytest.mark.parametrize(
    ("first", "option", "passes"),
    [
        (f"{NOTE}; git commit -qam a", "--amend", True),
        (f"{NOTE}; git commit -qam a", "", False),
        ("git commit -qam '[skip diary]'", "--amend", True),
        ("git commit -qam a", "--amend", False),
    ],
)
def test_a_git_hook_judges_an_amend_with_the_commit_that_it_rewrites(repo, first, option, passes):
    repo.sh(f"{CODE}; {first}; {CODE}")
    hook = f"#!/bin/sh\nexec sh '{SOURCE}/hooks/pre_commit.sh'\n"
    repo.write(".git/hooks/pre-commit", hook).chmod(0o755)
    done = repo.call(["bash", "-c", f"git commit -qam b {option}"])
    assert (done.returncode == 0, "no diary update" in done.stderr) == (passes, not passes)
