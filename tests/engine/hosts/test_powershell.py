import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.guards.commands import invocations
from memtoad.hosts.powershell import as_sh
from tests.support import LESSONS, SESSION, context

GUARD = "\n## no-force (May 2026)\n\n**Rule**: Never.\n\n**Forbid command**: `git push --force`\n"


def send(repo, command, event="PreToolUse"):
    return repo.hook(event, tool_name="PowerShell", tool_input={"command": command})


def is_denied(repo, command):
    reply = send(repo, command) or {}
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


@pytest.mark.parametrize(
    "command",
    [
        r"git add src\app.py; git commit -m 'It''s done'",
        r'git add ".\src\app.py" && git commit -m "Say ""hi""" 2>&1',
        "Set-Location .\\src\\\r\n& Git.exe add app.py # stage\r\ngit commit -m x;",
        "git commit -a `\n -m @'\nIt's $5.\n'@",
    ],
)
def test_a_plain_commit_of_code_is_denied(repo, command):
    repo.append("src/app.py", "x = 1\n")
    assert is_denied(repo, command)


@pytest.mark.parametrize(
    "command",
    [
        r"git add src\app.py diary\session_context.md; git commit -m x",
        "$env:MEMTOAD_SKIP = '1'; git commit -m x src",
        "git add src; git commit -m '[skip diary]'",
        "git add src $more; git commit -m x",
        "git add src,diary; git commit -m x",
        "if ($false) { git commit -m x src }",
        "Write-Output 'git commit -m x src'",
        "<# git commit -m x src #>",
    ],
)
def test_a_sound_or_unpredictable_command_runs(repo, command):
    repo.append("src/app.py", "x = 1\n")
    repo.append(SESSION, "3. More.\n")
    assert is_denied(repo, "git commit -m x src")
    assert not is_denied(repo, command)


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        (r"cd C:\code\; git push --force", True),
        ("git fetch; if ($?) { git.exe push --force }", True),
        ("$out = git push --force", True),
        ("git push --force # no-force", False),
        ("Write-Host 'git push --force'", False),
    ],
)
def test_command_guards_apply(repo, command, denied):
    repo.append(LESSONS, GUARD)
    assert is_denied(repo, command) == denied


def test_an_unpredicted_commit_is_reported_afterwards(repo):
    command = "git commit -am $message"
    repo.append("src/app.py", "x = 1\n")
    assert not is_denied(repo, command)
    repo.commit()
    assert "--amend" in context(send(repo, command, "PostToolUse"))


@given(st.text("ab '\"$`;|&#(){}<>@\n", min_size=1))
def test_single_quoted_text_stays_one_word(text):
    quoted = text.replace("'", "''")
    [invocation] = invocations(as_sh(f"git commit -m '{quoted}'"))
    assert invocation.words == ["git", "commit", "-m", text]
