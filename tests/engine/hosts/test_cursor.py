"""Cursor loads Claude Code's settings. These payloads follow its documentation, not a real run."""

import pytest

from memtoad.hosts import cursor
from memtoad.hosts.messages import Payload
from tests.engine.hosts.calls import BAD_LINE, call

DUE = "src/billing/due.py"
STATE = "The shop takes orders."


def send(repo, event, *arguments, conversation="c", **fields):
    env = {"CLAUDE_PROJECT_DIR": str(repo.root)}
    fields.update(conversation_id=conversation, cursor_version="2.4.0", cwd="")
    return call(repo, event, *arguments, env=env, **fields)


def shell(repo, event, command):
    return send(repo, event, tool_name="Shell", tool_input={"command": command})


def test_each_conversation_is_briefed_once_though_both_settings_files_have_the_hooks(repo):
    assert send(repo, "sessionStart", "1") == {}
    answers = [send(repo, "sessionStart", conversation=name) for name in "ccd"]
    assert [STATE in str(answer.get("additional_context")) for answer in answers] == [1, 0, 1]


def test_the_briefing_is_back_after_the_command_that_follows_a_compaction(repo):
    send(repo, "sessionStart")
    assert send(repo, "preCompact") == {}
    assert STATE in shell(repo, "postToolUse", "ls")["additional_context"]
    assert shell(repo, "postToolUse", "ls") == {}


def test_the_gate_and_the_guards_deny(repo):
    repo.append("src/app.py", "more = 1\n")
    assert shell(repo, "preToolUse", "git commit -am x")["permission"] == "deny"
    given = {"file_path": DUE, "content": BAD_LINE}
    answer = send(repo, "preToolUse", tool_name="Write", tool_input=given)
    assert (answer["permission"], "no-naive-datetimes" in answer["agent_message"]) == ("deny", True)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Shell", {"command": "npm test", "working_directory": "src"}),
        ("Write", {"file_path": DUE, "content": "due = None\n"}),
        ("Write", {"path": DUE, "contents": "due = None\n"}),
        ("Read", {"file_path": "src/app.py"}),
        ("MCP:search", '{"query": "git commit"}'),
    ],
)
def test_ordinary_work_is_neither_denied_nor_allowed(repo, tool, given):
    for event in ("preToolUse", "postToolUse"):
        answer = send(repo, event, tool_name=tool, tool_input=given, tool_output="plain text")
        assert set(answer) <= {"additional_context"}


def test_a_commands_result_is_json_within_a_text():
    result = '{"exitCode": 1, "stdout": "No such table"}'
    fields = {"hook_event_name": "postToolUse", "tool_name": "Shell", "tool_output": result}
    event = cursor.read_event(Payload(fields))
    assert (event.output, event.failed) == ("No such table", True)
