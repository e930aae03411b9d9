import pytest

from memtoad.hosts import opencode
from memtoad.hosts.messages import FileUse, Payload, Replacement


def event(name, **fields):
    return opencode.read_event(Payload({"hook_event_name": name, "cwd": "/shop", **fields}))


def before(tool, **arguments):
    return event("tool.execute.before", input={"tool": tool}, output={"args": arguments})


@pytest.mark.parametrize(("given", "cwd"), [("", "/shop"), ("src", "/shop/src"), ("/b", "/b")])
def test_a_command_runs_in_its_workdir(given, cwd):
    found = before("bash", command="ls", workdir=given)
    assert (found.moment, found.cwd, found.launch_folder) == ("before_command", cwd, "/shop")


@pytest.mark.parametrize(("code", "failed"), [(0, False), (1, True), (None, True)])
def test_a_command_fails_unless_it_exits_with_zero(code, failed):
    assert event("tool.execute.after", output={"metadata": {"exit": code}}).failed == failed


def test_a_write_carries_its_content():
    found = before("write", filePath="a.py", content="x")
    assert found.files == [FileUse("/shop/a.py", "write", "x")]


def test_an_edit_may_replace_everywhere():
    [file] = before("edit", filePath="a.py", oldString="a", newString="b", replaceAll=True).files
    assert file.replacements == [Replacement("a", "b", everywhere=True)]


def test_a_prompt_is_only_what_the_user_wrote():
    parts = [
        {"type": "text", "text": "See @a.py"},
        {"type": "text", "text": "x = 1", "synthetic": True},
        {"type": "file", "source": {"type": "file", "path": "a.py"}},
    ]
    found = event("chat.message", output={"parts": parts})
    assert (found.prompt, found.files) == ("See @a.py", [FileUse("/shop/a.py", "read")])
