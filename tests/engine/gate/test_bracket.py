import pytest

from memtoad.gate.bracket import may_commit, read_head
from tests.engine.gate.agent import CODE, after, before, project, runs
from tests.support import Repo

COMMIT = f"{CODE}; git commit -qam x"


@pytest.mark.parametrize("command", ["ls", "git status && git log", "cat .gitignore", "commit"])
def test_a_command_that_cannot_commit_is_ruled_out(command):
    assert not may_commit(command)


@pytest.mark.parametrize("command", ["git ci", "/usr/bin/git -C x c", "sh -c 'git commit'"])
def test_a_commit_or_a_possible_alias_is_kept(command):
    assert may_commit(command)


@pytest.mark.parametrize(
    "setup",
    [
        "true",
        "git branch a/main; git pack-refs --all",
        f"git pack-refs --all; {COMMIT}",
        "git switch -q --detach",
        "git switch -q --orphan new",
        "git symbolic-ref refs/heads/b refs/heads/main; git symbolic-ref HEAD refs/heads/b",
        "git refs migrate --ref-format=reftable || true",  # an older git has no such format
    ],
)
def test_head_is_read_as_git_reads_it(repo, setup):
    repo.sh(setup)
    assert read_head(project(repo)) == repo.sh("git rev-parse -q --verify HEAD || true").strip()


def test_a_linked_work_tree_has_its_own_head(repo):
    repo.sh(f"git worktree add -q ../side; {COMMIT}")
    assert read_head(project(Repo(repo / "../side"))) == repo.git("rev-parse", "HEAD~")


def test_a_commit_between_two_commands_is_not_the_agents(repo):
    runs(repo, "ls")
    repo.sh(COMMIT)
    assert (after(repo, "ls"), runs(repo, "ls")) == ("", "")


def test_nor_is_one_after_a_command_that_never_ran(repo):
    before(repo, "make")
    repo.sh(COMMIT)
    assert after(repo, "") == ""


@pytest.mark.parametrize(
    ("command", "failed", "reported"),
    [
        ("git add -A && git commit -m 'a; b'", False, True),
        ("git commit -m x", True, False),
        ("git commit -m x | cat", False, False),
        ("git commit --dry-run", False, False),
        ("echo git commit", False, False),
    ],
)
def test_with_no_hook_before_only_a_plain_commit_is_reported(repo, command, failed, reported):
    repo.sh(COMMIT)
    assert ("no diary update" in after(repo, command, failed=failed)) == reported
