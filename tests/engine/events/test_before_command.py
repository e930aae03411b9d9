"""The gate's hook as the host runs it, and how it fails."""

import subprocess
import sys

import pytest

from tests.engine.gate.agent import CODE, verdict
from tests.support import SESSION, SOURCE, Repo

GATE = [sys.executable, "-I", "-S", str(SOURCE / "memtoad/__main__.py"), "--hook"]
BAD_EVENTS = {
    "empty": "",
    "cut off": "{",
    "a list": "[]",
    "a wrong type": '{"tool_input": 3}',
    "too deep": "[" * 100_000,
    "not shell": '{"hook_event_name": "PreToolUse", "tool_input": {"command": "git commit \'"}}',
    "too large": " " * 11_000_000,
}


def test_the_hook_denies_a_commit_without_the_diary(repo):
    repo.sh(CODE)
    assert repo.gate("git commit -am x") == "deny"


@pytest.mark.parametrize("name", BAD_EVENTS)
def test_a_bad_event_lets_the_action_through(repo, name):
    repo.sh(f"{CODE}; git add -A")
    done = repo.call(GATE, BAD_EVENTS[name])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_input_that_is_left_open_does_too():
    with subprocess.Popen(GATE, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0


def test_a_broken_hook_says_so_once(repo):
    repo.sh(CODE)
    repo.write(".claude/memtoad/config.json", "{")
    tool_input = {"command": "git commit -am x"}
    assert list(repo.hook("PreToolUse", tool_input=tool_input)) == ["systemMessage"]
    assert repo.hook("PreToolUse", tool_input=tool_input) is None


def test_an_unrelated_command_does_not_load_the_predictor(repo):
    stdin = '{"hook_event_name": "PreToolUse", "tool_input": {"command": "git status"}}'
    imports = repo.call([sys.executable, "-X", "importtime", *GATE[1:]], stdin).stderr
    assert "memtoad.gate.bracket" in imports
    assert "memtoad.gate.predict" not in imports


@pytest.mark.parametrize("command", ["git clean -xdf", "git -C . stash --all && git stash drop"])
def test_a_hand_edit_outlives_the_git_command_that_follows_it(tmp_path, command):
    hybrid = Repo.with_diary(tmp_path / "shop", "hybrid")
    hybrid.data("note", "Coupons wait for finance.")
    hybrid.append(SESSION, "Written by hand.\n")
    hybrid.gate(command)
    hybrid.sh(command)
    hybrid.run("status")
    assert hybrid.read(SESSION).endswith("Written by hand.\n")


def test_an_exception_outlives_a_rename_of_its_guard(repo):
    guards = {"applies_to": ["*.py"], "forbid": "sleep", "forbid_command": "nap"}
    repo.save(lessons=[{"slug": "no-sleep", "rule": "Do not sleep.", **guards}])
    repo.save(amend=[{"slug": "no-sleep", "rename": "waits-poll"}])
    repo.write("wait.py", "sleep(1)  # no-sleep\n")
    assert repo.gate("nap && git add -A && git commit -m x  # no-sleep") == "allow"


def test_a_note_still_counts_after_git_clean(tmp_path):
    hybrid = Repo.with_diary(tmp_path / "shop", "hybrid")
    hybrid.sh(CODE)
    hybrid.data("note", "Coupons wait for finance.")
    hybrid.git("clean", "-xdf", "diary")
    assert verdict(hybrid, "git commit -am x") == "allow"


def test_guards_that_are_known_do_not_load_the_index(repo):
    repo.save(lessons=[{"slug": "no-naps", "rule": "Do not nap.", "forbid_command": "nap"}])
    repo.sh(f"{CODE}; git add src; touch -t 202001010000 diary/*")
    stdin = '{"hook_event_name": "PreToolUse", "tool_input": {"command": "git commit -m x"}}'
    argv = [sys.executable, "-X", "importtime", *GATE[1:]]
    assert "memtoad.recall.index" in repo.call(argv, stdin).stderr
    assert "memtoad.recall.index" not in repo.call(argv, stdin).stderr
