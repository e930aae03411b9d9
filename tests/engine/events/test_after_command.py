"""The hook after a command, as the host runs it."""

import sys

import pytest

from tests.engine.gate.agent import CODE
from tests.support import SOURCE, context


@pytest.mark.parametrize("name", ["PostToolUse", "PostToolUseFailure"])
def test_the_hook_reports_a_miss_whether_the_command_failed_or_not(repo, name):
    repo.hook("PreToolUse", tool_input={"command": "make"})
    repo.sh(f"{CODE}; git commit -qam x")
    assert "src/app.py" in context(repo.hook(name, tool_input={"command": "make"}))


def test_with_no_new_commit_neither_git_nor_the_review_is_loaded(repo):
    argv = [sys.executable, "-X", "importtime", "-I", "-S", SOURCE / "memtoad", "--hook"]
    stdin = '{"hook_event_name": "PostToolUse", "session_id": "s", '
    stdin += '"tool_input": {"command": "ls"}}'
    repo.hook("PreToolUse", tool_input={"command": "ls"})
    imports = repo.call(argv, stdin).stderr
    assert "memtoad.gate.bracket" in imports
    assert "memtoad.gate.after_commit" not in imports
    assert "subprocess" not in imports
