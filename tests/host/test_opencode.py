"""Memtoad in the real OpenCode."""

import os
import sys

import pytest

from tests.host import agents
from tests.host.drive_agent import drive

DUE = "src/billing/due.py"
LEDGER = "src/ledger.py"
READ_LEDGER = {"name": "read", "input": {"filePath": LEDGER}}


@pytest.fixture
def opencode(client_of):
    return client_of("opencode")


@pytest.fixture
def shop(opencode, copier, project):
    return agents.set_up_shop(copier, project, agents=["opencode"])


def edit(path, old, new):
    return {"name": "edit", "input": {"filePath": path, "oldString": old, "newString": new}}


def test_a_session_is_briefed_reminded_guarded_and_gated(opencode, shop):
    steps = [READ_LEDGER, edit(DUE, "due = None", agents.BAD_LINE), *agents.COMMITS]
    run = drive("opencode", opencode, shop.root, agents.PROMPT, steps)
    _, forbidden, _, denied, *_ = run.tool_results()
    assert all(agents.STATE in str(request) for request in run.requests)
    assert agents.first_told(run, agents.FOR_THE_PROMPT) == 0
    assert agents.first_told(run, agents.FOR_THE_LEDGER) == 1
    assert agents.BY_THE_GUARD in forbidden
    assert agents.BY_THE_GATE in denied
    assert agents.first_told(run, agents.AFTER_THE_COMMIT) == len(steps)
    assert shop.read(DUE) == "due = None\n"
    assert agents.subjects(shop) == ["Noted", "Unseen"]


def test_a_patch_is_guarded_in_a_session_that_starts_in_a_subfolder(opencode, shop):
    patch = "*** Begin Patch\n*** Add File: billing/new.py\n+now = utcnow()\n*** End Patch\n"
    steps = [{"name": "apply_patch", "input": {"patchText": patch}}]
    run = drive("opencode", opencode, shop / "src", "Go on.", steps, model="gpt-5")
    assert agents.BY_THE_GUARD in run.tool_results()[0]
    assert not (shop / "src/billing/new.py").exists()


def test_a_subagent_is_briefed_without_the_notes(opencode, shop):
    task = {"description": "Look", "prompt": "Look around.", "subagent_type": "general"}
    run = drive("opencode", opencode, shop.root, "Go on.", [{"name": "task", "input": task}])
    assert "no-naive-datetimes" in str(run.requests[1])
    assert "Split the cart" not in str(run.requests[1])
    assert "Split the cart" in str(run.requests[0])


def test_a_compaction_is_advised_and_entries_come_again(opencode, shop):
    steps = [{**READ_LEDGER, "tokens": 199_000}, READ_LEDGER]
    run = drive("opencode", opencode, shop.root, "Go on.", steps)
    assert run.saw("Keep in the summary")
    assert agents.STATE in str(run.requests[-1])
    assert agents.FOR_THE_LEDGER in run.tool_results()[-1]


def test_python_is_found_behind_a_stub_and_requests_start_none(opencode, shop, tmp_path):
    programs = {
        "python3": "exit 49",
        "python": f'echo >> "{tmp_path}/starts"; exec "{sys.executable}" "$@"',
    }
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    steps = [{"name": "todowrite", "input": {"todos": []}}] * 2
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
    run = drive("opencode", opencode, shop.root, "Go on.", steps, env=env)
    assert [agents.STATE in str(request) for request in run.requests] == [True] * 3
    assert (tmp_path / "starts").read_text() == "\n" * 3  # the search, the briefing, the prompt


def test_a_damaged_archive_blocks_nothing(opencode, shop):
    shop.write(".claude/memtoad/engine.zip", "broken")
    steps = [edit(DUE, "None", "1"), {"shell": f"git commit -m through {DUE}"}]
    run = drive("opencode", opencode, shop.root, agents.PROMPT, steps)
    assert "1 file changed" in run.tool_results()[1]
