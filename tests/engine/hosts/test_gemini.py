import json

import pytest

from memtoad.hosts import gemini
from memtoad.hosts.messages import SILENCE, FileUse, Payload, Replacement, Reply
from tests.engine.hosts.calls import call
from tests.support import context


def event(name, session="s", **fields):
    payload = {"hook_event_name": name, "session_id": session, "cwd": "/shop", **fields}
    return gemini.read_event(Payload(payload))


def after_shell(output="", **tool_input):
    return event(
        "AfterTool",
        tool_name="run_shell_command",
        tool_input=tool_input,
        tool_response={"llmContent": output},
    )


def test_a_prompt_is_only_what_the_user_wrote():
    text = (
        "<hook_context>the briefing\n&lt;b&gt;</hook_context>\n\nSee @a.py\n"
        "--- Content from referenced files ---\nContent from @a.py:\nx = 1"
    )
    found = event("BeforeAgent", prompt=text)
    assert (found.prompt, found.files) == ("See @a.py", [FileUse("/shop/a.py", "read")])


@pytest.mark.parametrize(("given", "cwd"), [("", "/shop"), ("src", "/shop/src"), ("/b", "/b")])
def test_a_command_runs_in_its_dir_path(given, cwd):
    assert after_shell(command="ls", dir_path=given).cwd == cwd


def test_an_exit_code_marks_a_failure():
    assert after_shell("Output: (empty)\nExit Code: 1\nProcess Group PGID: 62").failed
    assert not after_shell("Output: fine\nProcess Group PGID: 62").failed


def test_an_edit_is_judged_before_it_is_made_and_not_after():
    edit = {"file_path": "a.py", "old_string": "a", "new_string": "b", "allow_multiple": True}
    [file] = event("BeforeTool", tool_name="replace", tool_input=edit).files
    assert file.replacements == [Replacement("a", "b", everywhere=True)]
    assert event("AfterTool", tool_name="replace", tool_input=edit).files == []


def test_a_write_carries_its_content():
    found = event(
        "BeforeTool", tool_name="write_file", tool_input={"file_path": "a", "content": ""}
    )
    assert found.files == [FileUse("/shop/a", "write", "")]


def test_after_a_clear_the_first_prompt_brings_the_briefing(repo):
    call(repo, "SessionStart", "gemini", session_id="s", source="clear")
    answers = [call(repo, "BeforeAgent", "gemini", session_id="s", prompt="Go.") for _ in range(2)]
    assert ["The shop takes orders." in context(answer) for answer in answers] == [True, False]


def test_each_subagent_of_a_kind_has_the_briefing_before_its_task(repo):
    task = {"agent_name": "generalist", "prompt": "Look."}
    for _ in range(2):
        answer = call(repo, "BeforeTool", "gemini", tool_name="invoke_agent", tool_input=task)
        given = answer["hookSpecificOutput"]["tool_input"]
        assert given["agent_name"] == "generalist"
        assert "no-naive-datetimes" in given["prompt"]
        assert given["prompt"].endswith("\n\nLook.")


def test_an_agent_that_may_be_remote_is_not_sent_the_diary():
    task = {"agent_name": "partner", "prompt": "Look."}
    assert event("BeforeTool", tool_name="invoke_agent", tool_input=task) is None


def test_compression_is_passed_over():
    assert event("PreCompress") is None


@pytest.mark.parametrize("name", ["BeforeTool", "AfterAgent"])
def test_a_denial_is_a_decision(name):
    printed = gemini.write_reply(event(name), Reply(denial="No."))
    assert json.loads(printed) == {"decision": "deny", "reason": "No."}


def test_context_from_before_a_tool_reaches_its_own_session_once():
    assert gemini.write_reply(event("BeforeTool"), Reply(context="Mind the gap.")) == ""
    assert gemini.write_reply(event("AfterTool", session="other"), SILENCE) == ""
    assert "Mind the gap." in gemini.write_reply(event("AfterTool"), SILENCE)
    assert gemini.write_reply(event("AfterTool"), SILENCE) == ""


def test_a_cache_that_cannot_be_written_stops_nothing(home):
    (home / ".cache").write_text("")
    assert gemini.write_reply(event("BeforeTool"), Reply(context="Lost.")) == ""
    assert "Kept." in gemini.write_reply(event("AfterTool"), Reply(context="Kept."))
