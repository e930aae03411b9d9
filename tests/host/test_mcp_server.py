import json
import os
import shlex
import sys

import pytest

from tests.host.drive_host import drive
from tests.support import LESSONS, SOURCE


@pytest.fixture
def installed_command(tmp_path):
    """The environment of a machine on which `memtoad` is this checkout."""
    script = tmp_path / "bin" / "memtoad"
    script.parent.mkdir()
    python, source = shlex.quote(sys.executable), shlex.quote(str(SOURCE))
    script.write_text(f'#!/bin/sh\nPYTHONPATH={source} exec {python} -m memtoad_tools "$@"\n')
    script.chmod(0o755)
    return {
        "PATH": os.pathsep.join([str(script.parent), os.path.dirname(sys.executable), os.defpath])
    }


def step(tool, **arguments):
    return {"name": f"mcp__memtoad__{tool}", "input": arguments}


@pytest.mark.parametrize("folder", ["", "src"])
def test_the_host_uses_the_registered_server(client, copier, project, installed_command, folder):
    copier.copy(project.root, mcp_server=True, agents_md=True)
    steps = [
        step("log_knowledge", content="Add jitter to retries.", type="gotcha", tags=["queue"]),
        step("generate_snippet", range="custom", start_date="2026-03-02", end_date="2026-03-01"),
        step("save", state="Retries are being reworked."),
        step("retrieve_context", query="retry"),
    ]
    result = drive(
        client,
        project / folder,
        "Remember this.",
        steps,
        allow=["mcp__memtoad"],
        args=["--settings", json.dumps({"enabledMcpjsonServers": ["memtoad"]})],
        env=installed_command,
    )

    answers = result.tool_results()
    assert [bool(answer.get("is_error")) for answer in answers] == [False, True, False, False]
    assert "The range is reversed" in json.dumps(answers[1])
    assert "Add jitter to retries." in json.dumps(answers[3])
    assert "Retries are being reworked." in json.dumps(answers[3])
    assert result.saw("Memtoad holds this project's memory")
    assert "**Rule**: Add jitter to retries." in project.read(LESSONS)
    assert "## Project Memory" in project.read("AGENTS.md")
