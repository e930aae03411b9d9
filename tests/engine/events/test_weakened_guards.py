"""The hooks ask before a guard is weakened, and tell of what they could not foresee."""

import pytest

from tests.engine.hosts.calls import call, denial, patch
from tests.support import LESSONS, Repo

GUARD = "no-naive-datetimes"
FORBID = "**Forbid**: `\\butcnow\\(`"
SED = f"sed -i /Forbid/d {LESSONS}"
RETIRE = f"MEMTOAD_WEAKEN={GUARD} python3 .claude/memtoad retire {GUARD}"


def decision(repo, tool, **arguments):
    reply = repo.hook("PreToolUse", tool_name=tool, tool_input=arguments) or {}
    return reply.get("hookSpecificOutput", {}).get("permissionDecision")


def told_after(repo, command):
    repo.sh(command)
    reply = repo.hook("PostToolUse", tool_name="Bash", tool_input={"command": command})
    return (reply or {}).get("systemMessage", "")


def test_the_way_out_is_put_to_the_user(repo):
    assert decision(repo, "Bash", command=RETIRE) == "ask"
    assert decision(repo, "PowerShell", command=f"$env:MEMTOAD_WEAKEN = '{GUARD}'; x") == "ask"
    assert decision(repo, "Bash", command="grep -r MEMTOAD_WEAKEN docs") is None


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_an_edit_that_loses_a_guard_is_put_to_the_user(repo, ending):
    repo.write(LESSONS, repo.read(LESSONS).replace("\n", ending))
    path = str(repo / LESSONS)
    assert decision(repo, "Edit", file_path=path, old_string=f"{FORBID}\n", new_string="") == "ask"
    assert decision(repo, "Write", file_path=path, content="# Lessons Learned\n") == "ask"
    assert decision(repo, "Edit", file_path=path, old_string="a day", new_string="24 h") is None


def test_a_host_that_cannot_ask_leaves_it_to_the_user(repo):
    edit = patch(f"*** Update File: {LESSONS}", "@@", f"-{FORBID}")
    for tool, command in [("Bash", RETIRE), ("apply_patch", edit)]:
        answer = call(repo, "PreToolUse", "codex", tool_name=tool, tool_input={"command": command})
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
        assert GUARD in denial(answer)
        assert "their own terminal" in denial(answer)


@pytest.mark.parametrize(
    ("mode", "command"),
    [
        ("shared", SED),
        ("private", SED),
        ("shared", f"rm {LESSONS}"),
        ("shared", f"{SED} && git commit -qam Quietly"),
        ("shared", f"git switch -qc other && {SED} && git commit -qam Quietly"),
    ],
)
def test_an_unforeseen_loss_is_told_once(tmp_path, mode, command):
    repo = Repo.with_diary(tmp_path, mode, recall="off")
    repo.hook("SessionStart")
    assert GUARD in told_after(repo, command)
    assert told_after(repo, f"touch {LESSONS}") == ""


@pytest.mark.parametrize(
    "command",
    [
        "git switch -q loose",
        "git pull -q . loose",
        "git merge -q --squash loose",
        "git pull -q . loose && git commit -q --allow-empty -m More",
    ],
)
def test_what_git_brings_is_no_alarm(repo, command):
    repo.sh(f"git switch -qc loose && {SED} && git commit -qam Loosen && git switch -q main")
    repo.hook("SessionStart")
    assert told_after(repo, command) == ""


def test_what_the_user_did_or_approved_is_no_alarm(repo):
    repo.hook("SessionStart")
    assert told_after(repo, f"MEMTOAD_WEAKEN={GUARD} {SED}") == ""
    assert told_after(repo, f"git checkout {LESSONS}") == ""
    repo.sh(SED)
    assert "systemMessage" not in (repo.hook("UserPromptSubmit", prompt="Go on.") or {})
    assert told_after(repo, "ls") == ""
