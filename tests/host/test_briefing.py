"""The briefing, as it reaches the model through the real client with default permissions."""

import json
import re

import pytest

from tests.host.drive_host import bash, drive
from tests.support import SMALL_DIARY

STATE = "The shop takes orders."


@pytest.fixture
def shop(copier, project):
    for name, text in SMALL_DIARY.items():
        project.write(name, text)
    copier.copy(project.root)
    return project


@pytest.fixture
def home(tmp_path, shop):
    """A scratch home in which the user has trusted the folder, so that its allow rules count."""
    folder = tmp_path / "client-home"
    folder.mkdir()
    trust = {"projects": {str(shop.root): {"hasTrustDialogAccepted": True}}}
    (folder / ".claude.json").write_text(json.dumps(trust))
    return folder


def messages(request):
    return json.dumps(request["messages"])


def test_the_advertised_command_opens_entries_without_a_prompt(client, shop, home):
    first = messages(drive(client, shop.root, "hello", home=home).requests[0])
    [show] = re.findall(r"`([^`]+ show) NAME NAME", first)
    steps = [bash("cd diary"), bash(f"{show} money-in-cents one-database")]
    assert drive(client, shop.root, "hello", steps, home=home).saw("Floats drifted")


def test_subagents_get_the_briefing_without_the_notes(client, shop):
    for agent in ("general-purpose", "Explore", "Plan"):
        task = {"description": "look", "subagent_type": agent, "prompt": "Look around."}
        result = drive(client, shop.root, "Delegate it.", [{"name": "Agent", "input": task}])
        [own] = [text for text in map(messages, result.requests) if "Delegate it." not in text]
        told = [part for part in (STATE, "money-in-cents", "Split the cart") if part in own]
        assert told == [STATE, "money-in-cents"], agent


def test_a_resume_adds_only_what_changed(client, shop, home):
    drive(client, shop.root, "hello", home=home)
    for note in ("Painted the wall.", "Fixed the roof."):
        shop.save(note=note)
        result = drive(client, shop.root, "go on", home=home, args=["--continue"])
    last = messages(result.requests[-1])
    assert [last.count(part) for part in (STATE, "Painted the wall.", "Fixed the roof.")] == [1] * 3


def test_a_fork_has_no_record_and_is_briefed_whole(client, shop, home):
    drive(client, shop.root, "hello", home=home)
    shop.save(note="Painted the wall.")
    result = drive(client, shop.root, "go on", home=home, args=["--continue", "--fork-session"])
    assert messages(result.requests[-1]).count(STATE) == 2
