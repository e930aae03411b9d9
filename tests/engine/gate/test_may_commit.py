import pytest

from memtoad.gate.may_commit import may_commit


@pytest.mark.parametrize("command", ["ls", "git status && git log", "cat .gitignore", "commit"])
def test_a_command_that_cannot_commit_is_ruled_out(command):
    assert not may_commit(command)


@pytest.mark.parametrize("command", ["git ci", "/usr/bin/git -C x c", "sh -c 'git commit'"])
def test_a_commit_or_a_possible_alias_is_kept(command):
    assert may_commit(command)
