"""The recorder's hook as the host runs it."""

import sys

import pytest

from tests.engine.gate.agent import CODE
from tests.support import SOURCE, context


@pytest.mark.parametrize("name", ["PostToolUse", "PostToolUseFailure"])
def test_the_hook_reports_a_miss_whether_the_command_failed_or_not(repo, name):
    repo.hook("PostToolUse", tool_input={"command": "ls"})
    repo.sh(f"{CODE}; git commit -qam x")
    assert "src/app.py" in context(repo.hook(name, tool_input={"command": "make"}))


def test_with_no_new_commit_the_recorder_is_not_loaded(repo):
    argv = [sys.executable, "-X", "importtime", "-I", "-S", SOURCE / "memtoad", "--hook"]
    stdin = '{"hook_event_name": "PostToolUse", "tool_input": {"command": "ls"}}'
    assert "memtoad.gate.reflog" in repo.call(argv, stdin).stderr
    assert "memtoad.gate.reflog" not in repo.call(argv, stdin).stderr
