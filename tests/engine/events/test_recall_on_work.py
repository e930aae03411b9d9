"""Recall on shell commands, edits and mentioned files, from the host's payload to its reply."""

import pytest

from memtoad import hook
from memtoad.hosts import claude
from memtoad.hosts.messages import Payload
from tests.support import LESSONS, Repo

WHY = "invoices moved by a day"
WORK = "warm_pool(lazy_connect, first_order)"
POOL = """
## warm-the-pool (May 2026)

Call `warm_pool` first.

**Why**: With `lazy_connect`, the first order timed out.

**On error**: `pool is dry`
"""


@pytest.fixture(autouse=True)
def _billing(repo):
    repo.write("src/billing/a.py", "")
    repo.append(LESSONS, POOL)


def said(repo, name, **fields):
    payload = {"hook_event_name": name, "cwd": str(repo.root), "session_id": "s", **fields}
    event = claude.read_event(Payload(payload))
    if event is None:
        return ""
    return hook.dispatch(event).context


def ran(repo, command, stdout=""):
    given = {"tool_input": {"command": command}, "tool_response": {"stdout": stdout}}
    return said(repo, "PostToolUse", tool_name="Bash", **given)


def wrote(repo, content):
    tool_input = {"file_path": "src/new.py", "content": content}
    return said(repo, "PreToolUse", tool_name="Write", tool_input=tool_input)


def test_a_file_read_through_the_shell_brings_its_entries_once(repo):
    assert WHY in ran(repo, "cat src/billing/a.py")
    assert ran(repo, "cat src/billing/a.py") == ""


def test_a_command_that_shares_an_entrys_words_brings_its_line(repo):
    assert "- warm-the-pool: " in ran(repo, WORK)


def test_an_error_brings_its_entry_even_if_a_pipe_hid_the_failure(repo):
    assert "first order timed out" in ran(repo, "make 2>&1 | tail", "oops: pool is dry")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("python3 .claude/memtoad show warm-the-pool", "pool is dry"),
        ("memtoad-diary show warm-the-pool", "pool is dry"),
        ('python3 "/a b/.claude/memtoad" search warm_pool', "pool is dry"),
        (f"cat {LESSONS}", POOL),
        ("cd diary && cat lessons_learned.md", POOL),
        ("grep -rn dry .", f"./{LESSONS}:9:**On error**: `pool is dry`"),
        ("git diff", f"+++ b/{LESSONS}\n+**On error**: `pool is dry`"),
    ],
)
def test_a_command_that_quotes_the_diary_brings_nothing(repo, command, output):
    assert ran(repo, command, output) == ""


@pytest.mark.parametrize("recall", ["briefing", "off"])
def test_commands_follow_the_recall_answer(tmp_path, recall):
    assert ran(Repo.with_diary(tmp_path, recall=recall), "cat src/billing/a.py") == ""


def test_a_line_is_given_once(repo):
    assert wrote(repo, WORK).endswith("\n- warm-the-pool: Call `warm_pool` first.")
    assert wrote(repo, WORK) == ""


def test_an_entry_that_had_a_line_may_still_come_in_full(repo):
    assert wrote(repo, WORK)
    assert "first order timed out" in ran(repo, "make", "pool is dry")


def test_an_entry_that_came_in_full_gets_no_line(repo):
    assert ran(repo, "make", "pool is dry")
    assert wrote(repo, WORK) == ""


@pytest.mark.parametrize(
    "prompt",
    ["see @src/billing/a.py.", "(@src/billing/a.py#L1-5)", 'tidy @"src/billing/a.py" up'],
)
def test_a_mentioned_file_brings_its_entries(repo, prompt):
    assert WHY in said(repo, "UserPromptSubmit", prompt=prompt)


def test_a_background_tasks_notice_is_no_prompt(repo):
    request = "computing a due date"
    notice = f"<task-notification>\n<summary>{request}</summary>\n</task-notification>"
    assert said(repo, "UserPromptSubmit", prompt=notice) == ""
    assert said(repo, "UserPromptSubmit", prompt=request)


def test_no_text_of_a_prompt_or_a_command_is_stored(repo, home):
    assert said(repo, "UserPromptSubmit", prompt="computing a due date for zebras")
    assert ran(repo, "make zebras", "pool is dry, zebras")
    stored = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(b"zebras" in data for data in stored)


@pytest.mark.parametrize(
    ("command", "is_recalled"),
    [
        ("git add -A && git commit -qm 'warm_pool lazy_connect order'", False),
        ("git commit -m x && warm_pool lazy_connect order", True),
    ],
)
def test_a_commit_that_went_through_brings_entries_only_with_other_work(repo, command, is_recalled):
    repo.commit()
    assert ("warm-the-pool" in ran(repo, command)) == is_recalled


def test_what_a_git_hook_prints_during_a_commit_brings_its_entry(repo):
    repo.commit()
    output = "warning: pool is dry\n[main 1a2b3c4] x\n 1 file changed"
    assert "warm-the-pool" in ran(repo, "git commit -m x", output)
