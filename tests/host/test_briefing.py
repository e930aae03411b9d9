"""The briefing, as it reaches the model through the real client with default permissions."""

import json
import re

import pytest

from tests.host.drive_host import bash, drive
from tests.support import LESSONS, SMALL_DIARY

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


def learn_many(shop, count):
    slugs = [f"parcel-rule-about-depots-{number:03}" for number in range(count)]
    shop.append(LESSONS, "".join(f"\n## {slug} (June 2026)\n\nGo by rail.\n" for slug in slugs))
    return slugs


def messages(request):
    return json.dumps(request["messages"])


def test_250_names_reach_the_model(client, shop):
    slugs = learn_many(shop, 250)
    first = messages(drive(client, shop.root, "hello").requests[0])
    assert [slug for slug in slugs if slug not in first] == []


def test_the_advertised_command_opens_entries_without_a_prompt(client, shop, home):
    first = messages(drive(client, shop.root, "hello", home=home).requests[0])
    [show] = re.findall(r"`([^`]+ show) NAME NAME", first)
    steps = [bash("cd diary"), bash(f"{show} money-in-cents one-database")]
    assert drive(client, shop.root, "hello", steps, home=home).saw("Floats drifted")


def test_a_prompt_gets_a_name_that_the_briefing_had_no_room_for(client, shop):
    learn_many(shop, 500)
    shop.append(LESSONS, "\n## tanks-need-ice (May 2001)\n\nKeep the walrus cool.\n")
    assert not drive(client, shop.root, "hello").saw("tanks-need-ice")
    assert drive(client, shop.root, "move the walrus").saw("NAME ...`: tanks-need-ice")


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
