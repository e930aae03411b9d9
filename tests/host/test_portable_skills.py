"""Skills on hosts that fill in none of Claude Code's variables."""

import json

import pytest

from tests.host.drive_agent import drive

COMMAND = "python3 .claude/memtoad commit-mode --with-state"


@pytest.mark.parametrize(
    ("host", "prompt", "load", "instruction"),
    [
        ("codex", "$committer", [], COMMAND),
        (
            "copilot",
            "commit",
            [{"name": "skill", "input": {"skill": "committer"}}],
            "start each with `python3 .claude/memtoad`",
        ),
    ],
    ids=["a copy", "in place"],
)
def test_a_skill_loads_and_names_a_command_that_runs(
    client_of, copier, project, host, prompt, load, instruction
):
    client = client_of(host)
    copier.copy(project.root, agents=[host])
    project.commit()
    project.write("app.py", "x = 1\n")
    result = drive(host, client, project.root, prompt, [*load, {"shell": COMMAND}])
    assert instruction in json.dumps(result.requests)
    assert "LIGHTWEIGHT" in result.tool_results()[-1] or "FULL" in result.tool_results()[-1]
