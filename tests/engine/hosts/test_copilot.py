"""Copilot's payloads, which reach the hooks that Claude Code's settings name."""

import json

import pytest

from memtoad.hosts import copilot
from memtoad.hosts.messages import Event, Payload, Reply
from tests.engine.hosts.calls import BAD_LINE, call, denial, patch
from tests.support import context

DUE = "src/billing/due.py"
STATE = "The shop takes orders."


def send(repo, event, **fields):
    return call(repo, event, session_id="s", timestamp="2026-03-02T10:00:00.000Z", **fields)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Edit", {"path": DUE, "old_str": "due = None", "new_str": BAD_LINE}),
        ("Write", {"path": DUE, "file_text": BAD_LINE}),
        ("Edit", patch(f"*** Add File: {DUE}", f"+{BAD_LINE}")),
    ],
)
def test_each_kind_of_edit_is_guarded(repo, tool, given):
    answer = send(repo, "PreToolUse", tool_name=tool, tool_input=given)
    assert "no-naive-datetimes" in denial(answer)


def test_a_read_recalls(repo):
    answer = send(repo, "PreToolUse", tool_name="Read", tool_input={"path": DUE})
    assert "no-naive-datetimes" in context(answer)


def test_the_briefing_comes_again_once_after_each_compaction(repo):
    def is_briefed(event):
        return STATE in send(repo, event, prompt="Go on.").get("additionalContext", "")

    assert is_briefed("SessionStart")
    for _ in range(2):
        events = ["UserPromptSubmit", "PreCompact", "Stop", "UserPromptSubmit", "UserPromptSubmit"]
        assert list(map(is_briefed, events)) == [False, False, False, True, False]


@pytest.mark.parametrize(("heard", "again"), [("Be brief.", True), ("Count in cents.", False)])
def test_what_a_prompt_lost_comes_once_however_late_the_log_is(home, heard, again):
    def says(name, text=""):
        event = Event("prompt", name, ".", ".", session="s")
        return "Count in cents." in copilot.write_reply(event, Reply(context=text))

    log = home / ".copilot/session-state/s/events.jsonl"
    log.parent.mkdir(parents=True)
    log.write_text("")
    assert says("UserPromptSubmit", "Count in cents.")
    assert not says("PreToolUse")
    log.write_text(json.dumps({"type": "user.message", "data": heard}, separators=(",", ":")))
    assert [says("PreToolUse"), says("PreToolUse")] == [again, False]


def test_a_resumed_session_is_briefed_whole(repo):
    send(repo, "SessionStart", source="new")
    assert STATE in send(repo, "SessionStart", source="resume")["additionalContext"]


def test_on_windows_the_tool_called_bash_is_powershell(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    given = {"command": "Set-Location src\\billing; git.exe commit"}
    fields = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": given}
    assert copilot.read_event(Payload(fields)).command == "cd src/billing ; git commit"


def test_a_claude_code_that_copilot_started_gets_its_own_format(repo):
    assert STATE in context(call(repo, "SessionStart", env={"COPILOT_CLI": "1"}))


@pytest.mark.parametrize(
    ("result", "failed"),
    [
        ("ok\n<shellId: 1 completed with exit code 0>", False),
        ("no\n<shellId: 1 completed with exit code 10>", True),
        ("<command started in background with shellId: 1>", False),
    ],
)
def test_the_end_of_a_result_tells_how_the_command_went(result, failed):
    fields = {"hook_event_name": "PostToolUse", "tool_result": {"text_result_for_llm": result}}
    event = copilot.read_event(Payload(fields))
    assert event.failed == failed
