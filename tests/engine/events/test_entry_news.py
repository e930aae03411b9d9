import pytest

from tests.support import LESSONS, context

NEW = "\n## warm-the-pool (May 2026)\n\n**Rule**: Warm the pool first.\n"


def ran(repo, command):
    return context(repo.hook("PostToolUse", tool_name="Bash", tool_input={"command": command}))


@pytest.fixture
def running(repo):
    repo.hook("SessionStart")
    return repo


def test_an_entry_that_a_pull_brings_is_announced_once(running):
    running.append(LESSONS, NEW)
    assert "New entries\n- warm-the-pool: Warm the pool first." in ran(running, "git pull")
    assert ran(running, "git status") == ""


def test_a_pull_in_another_terminal_is_announced_at_the_next_prompt(running):
    running.append(LESSONS, NEW)
    assert "warm-the-pool" in context(running.hook("UserPromptSubmit", prompt="Go on."))


def test_the_agents_own_save_is_not_announced(running):
    running.append(LESSONS, NEW)
    assert (ran(running, "python3 .claude/memtoad save"), ran(running, "ls")) == ("", "")


def test_a_pull_beside_an_own_command_is_announced(running):
    running.append(LESSONS, NEW)
    assert "warm-the-pool" in ran(running, "git pull && memtoad-diary status")


def test_a_file_that_was_only_touched_is_no_news(running):
    running.append(LESSONS, "\n")
    assert ran(running, "git pull") == ""
