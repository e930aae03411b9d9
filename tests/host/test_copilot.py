"""Memtoad in the real Copilot CLI. It runs Claude Code's hooks, even where it was not chosen."""

import json
import os

import pytest

from tests.host import agents
from tests.host.drive_agent import drive
from tests.support import SOURCE


@pytest.fixture
def copilot(client_of):
    return client_of("copilot")


@pytest.fixture
def shop(copilot, copier, project):
    return agents.set_up_shop(copier, project)


def test_a_session_is_briefed_reminded_guarded_and_gated(copilot, shop):
    due = str(shop / "src/billing/due.py")
    new = str(shop / "src/billing/new.py")
    steps = [
        {"name": "view", "input": {"path": str(shop / "src/ledger.py")}},
        {"name": "edit", "input": {"path": due, "old_str": "None", "new_str": agents.BAD_LINE}},
        {"name": "create", "input": {"path": new, "file_text": agents.BAD_LINE}},
        *agents.COMMITS,
    ]
    run = drive("copilot", copilot, shop.root, agents.PROMPT, steps)
    _, edit, creation, _, denied, *_ = run.tool_results()
    assert agents.first_told(run, agents.STATE) == 0
    assert str(run.requests[0]).count(agents.STATE) == 1  # though both settings files have the hook
    assert agents.first_told(run, agents.FOR_THE_PROMPT) == 0
    assert str(run.requests[-1]).count(agents.FOR_THE_PROMPT) == 1
    assert agents.first_told(run, agents.FOR_THE_LEDGER) == 1
    assert agents.BY_THE_GUARD in edit
    assert agents.BY_THE_GUARD in creation
    assert agents.BY_THE_GATE in denied
    assert agents.first_told(run, agents.AFTER_THE_COMMIT) == len(steps)
    assert shop.read("src/billing/due.py") == "due = None\n"
    assert agents.subjects(shop) == ["Noted", "Unseen"]


def test_a_patch_from_a_gpt_model_is_guarded(copilot, shop):
    steps = [{"name": "apply_patch", "input": agents.BAD_PATCH}]
    run = drive("copilot", copilot, shop.root, "Go on.", steps, model="gpt-5.5")
    assert agents.BY_THE_GUARD in run.tool_results()[0]


def test_entries_that_a_second_prompt_hook_erases_come_with_the_next_tool(copilot, shop):
    settings = json.loads(shop.read(".claude/settings.local.json"))
    theirs = {"type": "command", "command": """echo '{"additionalContext": "Be brief."}'"""}
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [theirs]})
    shop.write(".claude/settings.local.json", json.dumps(settings))
    # The host writes its log late, and the scripted model is quicker than any real one.
    wait = "until grep -qF user.message ~/.copilot/session-state/*/events.jsonl; do sleep 0.1; done"
    steps = [{"shell": wait}, {"shell": "true"}, {"shell": "true"}]
    run = drive("copilot", copilot, shop.root, agents.PROMPT, steps)
    assert agents.first_told(run, "Be brief.") == 0
    first, _, *later = [str(request).count(agents.FOR_THE_PROMPT) for request in run.requests]
    assert (first, later) == (0, [1, 1])


def test_the_plugin_briefs_and_guards(copilot, copier, project):
    shop = agents.set_up_shop(copier, project, agents=["copilot"], delivery="plugin")
    new = {"path": str(shop / "src/billing/new.py"), "file_text": agents.BAD_LINE}
    steps = [{"name": "create", "input": new}]
    plugin = ["--plugin-dir", str(SOURCE)]
    run = drive("copilot", copilot, shop.root, "Go on.", steps, args=plugin)
    assert str(run.requests[0]).count(agents.STATE) == 1
    assert agents.BY_THE_GUARD in run.tool_results()[0]


def test_a_broken_engine_blocks_nothing(copilot, shop):
    shop.write(".claude/memtoad/engine.zip", "broken")
    drive("copilot", copilot, shop.root, "Go on.", [{"shell": "touch ran"}])
    assert (shop / "ran").exists()


def test_neither_does_a_machine_without_a_working_python(copilot, shop, tmp_path):
    for name in ("python3", "python"):
        stub = tmp_path / name
        stub.write_text("#!/bin/sh\nexit 49\n")
        stub.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.defpath}"}
    drive("copilot", copilot, shop.root, "Go on.", [{"shell": "touch ran"}], env=env)
    assert (shop / "ran").exists()
