"""Memtoad in the real Gemini CLI."""

import pytest

from tests.host import agents
from tests.host.drive_agent import drive

DUE = "src/billing/due.py"
LEDGER = "src/ledger.py"


@pytest.fixture
def gemini(client_of):
    return client_of("gemini")


@pytest.fixture
def shop(gemini, copier, project):
    return agents.set_up_shop(copier, project, agents=["gemini"])


def replace(path, old, new):
    given = {"file_path": path, "instruction": "Change it", "old_string": old, "new_string": new}
    return {"name": "replace", "input": given}


def test_a_session_is_briefed_reminded_guarded_and_gated(gemini, shop):
    steps = [
        {"name": "read_file", "input": {"file_path": LEDGER}},
        replace(DUE, "due = None", agents.BAD_LINE),
        *agents.COMMITS,
    ]
    run = drive("gemini", gemini, shop.root, agents.PROMPT, steps)
    _, forbidden, _, denied, *_ = run.tool_results()
    assert agents.first_told(run, agents.STATE) == 0
    assert agents.first_told(run, agents.FOR_THE_PROMPT) == 0
    assert agents.first_told(run, agents.FOR_THE_LEDGER) == 1
    assert agents.BY_THE_GUARD in forbidden
    assert agents.BY_THE_GATE in denied
    assert agents.first_told(run, agents.AFTER_THE_COMMIT) == len(steps)
    assert shop.read(DUE) == "due = None\n"
    assert agents.subjects(shop) == ["Noted", "Unseen"]


def test_entries_for_an_edit_come_with_its_result(gemini, shop):
    run = drive("gemini", gemini, shop.root, "Go on.", [replace(LEDGER, "[]", "[1]")])
    assert agents.FOR_THE_LEDGER in run.tool_results()[0]
    assert not run.saw(
        "bears on this request"
    )  # the briefing, which names every entry, is no prompt


def test_a_file_that_the_prompt_names_brings_its_entries(gemini, shop):
    assert drive("gemini", gemini, shop.root, f"See @{LEDGER}").saw(agents.FOR_THE_LEDGER)


def test_a_damaged_archive_blocks_nothing(gemini, shop):
    shop.write(".claude/memtoad/engine.zip", "broken")
    steps = [replace(DUE, "None", "1"), {"shell": f"git commit -qm through {DUE}"}]
    drive("gemini", gemini, shop.root, agents.PROMPT, steps)
    assert agents.subjects(shop) == ["through"]
