import random

import pytest

from memtoad.diary.carry.union import union
from memtoad.diary.read.entries import parse_entries
from memtoad.diary.read.session import parse_session

WORDS = ["oven", "timer", "door", "flour", "yeast", "salt"]


def session(words, state="Baking."):
    notes = "".join(f"- **2026-03-0{WORDS.index(word) + 1}**: Saw {word}.\n\n" for word in words)
    items = "".join(f"{number}. Check {word}.\n" for number, word in enumerate(words, 1))
    return (
        f"# Session Context\n\n## Current State\n\n{state}\n\n"
        f"## Most Recent Sessions\n\n{notes}## Open Items\n\n{items}"
    )


def lesson(rule):
    return f"# Lessons\n\n## hot-oven (March 2026)\n\n**Rule**: {rule}\n**Why**: It burnt.\n"


@pytest.mark.parametrize("seed", range(30))
def test_each_note_and_item_is_there_once(seed):
    chance = random.Random(seed)
    ours, theirs = (chance.sample(WORDS, chance.randint(0, 5)) for _ in range(2))
    merged = parse_session(union("", session(ours), session(theirs), "side"))
    words = sorted({*ours, *theirs})
    assert sorted(merged.open_items) == [f"Check {word}." for word in words]
    assert sorted(note.text for note in merged.notes) == [f"Saw {word}." for word in words]


def test_a_closed_item_does_not_come_back():
    merged = union(session(["oven"]), session([]), session(["oven", "door"]), "side")
    assert parse_session(merged).open_items == ["Check door."]


def test_emptying_a_copy_deletes_nothing():
    assert union(session(WORDS), session(WORDS), session([]), "side") == session(WORDS)


def test_another_state_becomes_a_note():
    merged = parse_session(union("", session([]), session([], "Cooling."), "side"))
    assert (merged.state, merged.notes[0].branch) == ("Baking.", "side")
    assert "Cooling." in merged.notes[0].text


def test_windows_line_endings_and_a_bom_are_no_difference():
    copy = "\ufeff" + session(WORDS).replace("\n", "\r\n")
    assert union("", session(WORDS), copy, "side") == session(WORDS)


def test_two_versions_of_an_entry_stay_one_entry():
    [entry] = parse_entries("lesson", union("", lesson("Wait."), lesson("Use gloves."), "side"))
    assert "Wait." in entry.text
    assert "Use gloves." in entry.text
