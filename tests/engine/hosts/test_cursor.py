"""Cursor loads Claude Code's settings. These payloads follow its documentation, not a real run."""

import pytest

from tests.engine.hosts.calls import call, denial
from tests.support import context

OWN_NAMES = [
    "sessionStart",
    "beforeSubmitPrompt",
    "preToolUse",
    "postToolUse",
    "preCompact",
    "stop",
]


def send(repo, event, conversation="c", **fields):
    env = {"CURSOR_VERSION": "2.4.0", "CLAUDE_PROJECT_DIR": str(repo.root)}
    fields.update(conversation_id=conversation, workspace_roots=[str(repo.root)], cwd="")
    return call(repo, event, env=env, **fields)


@pytest.mark.parametrize("event", OWN_NAMES)
def test_its_own_event_names_get_silence(repo, event):
    repo.append("src/app.py", "more = 1\n")
    assert send(repo, event, tool_name="Shell", tool_input={"command": "git commit -am x"}) == {}


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Shell", {"command": "npm test", "working_directory": "src"}),
        ("Write", {"file_path": "src/billing/due.py", "content": "due = None\n"}),
        ("Write", {"path": "src/billing/due.py", "contents": "due = None\n"}),
        ("Read", {"file_path": "src/app.py"}),
        ("MCP:search", '{"query": "git commit"}'),
    ],
)
@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse"])
def test_ordinary_work_passes_under_claude_codes_names(repo, event, tool, given):
    before = repo.snapshot()
    answer = send(repo, event, tool_name=tool, tool_input=given, tool_output='{"exitCode": 0}')
    assert (denial(answer), answer.get("systemMessage")) == ("", None)
    assert repo.snapshot() == before


def test_one_conversation_does_not_silence_another(repo):
    read = {"tool_name": "Read", "tool_input": {"file_path": "src/billing/due.py"}}
    told = [bool(context(send(repo, "PreToolUse", name, **read))) for name in "aab"]
    assert told == [True, False, True]
