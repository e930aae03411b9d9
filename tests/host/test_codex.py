"""Memtoad in the real Codex client."""

import pytest

from tests.host import agents
from tests.host.drive_agent import drive

# Under workspace-write, a user approves each command that writes to .git.
MAY_COMMIT = ["--sandbox", "danger-full-access"]


@pytest.fixture
def codex(client_of):
    return client_of("codex")


@pytest.fixture
def shop(codex, copier, project):
    return agents.set_up_shop(copier, project, agents=["codex"])


def test_a_session_is_briefed_reminded_guarded_and_gated(codex, shop):
    steps = [
        {"shell": "cat src/ledger.py"},
        {"name": "apply_patch", "input": agents.BAD_PATCH},
        {"shell": f"apply_patch <<'EOF'\n{agents.BAD_PATCH}EOF"},
        *agents.COMMITS,
    ]
    run = drive("codex", codex, shop.root, agents.PROMPT, steps, args=MAY_COMMIT)
    _, patch, here_document, _, denied, *_ = run.tool_results()
    assert agents.first_told(run, agents.STATE) == 0
    assert agents.first_told(run, agents.FOR_THE_PROMPT) == 0
    assert agents.first_told(run, agents.FOR_THE_LEDGER) == 1
    assert agents.BY_THE_GUARD in patch
    assert agents.BY_THE_GUARD in here_document
    assert agents.BY_THE_GATE in denied
    assert agents.first_told(run, agents.AFTER_THE_COMMIT) == len(steps)
    assert shop.read("src/billing/due.py") == "due = None\n"
    assert agents.subjects(shop) == ["Noted", "Unseen"]


def test_a_briefing_in_japanese_arrives_whole(codex, shop):
    briefing = shop.run("brief").stdout.strip()
    assert len(briefing.encode()) > 12_000
    assert drive("codex", codex, shop.root, "Go on.").saw(briefing)


def test_the_advertised_command_works_in_the_sandbox_from_a_subfolder(codex, shop):
    command = f"python3 {shop / '.claude/memtoad'} -C {shop.root} show"
    steps = [{"shell": f"{command} ledger-is-append-only"}]
    run = drive("codex", codex, shop / "src", "Go on.", steps)
    assert agents.first_told(run, command) == 0
    assert agents.FOR_THE_LEDGER in run.tool_results()[0]
