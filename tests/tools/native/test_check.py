import pytest

from tests.tools.inline_repo import InlineRepo
from tests.tools.native.samples import (
    INDEX,
)


def test_a_fault_has_the_published_fields(memory):
    memory.note("auth")
    (fault,) = memory.run("check", code=1)["faults"]
    assert fault.pop("message").startswith("an orphan")
    assert fault == {
        "level": "fault",
        "code": "orphan",
        "file": "auth.md",
        "line": None,
        "target": None,
    }


def test_a_fault_is_printed_with_its_place(memory):
    memory.write("MEMORY.md", f"{INDEX}- [gone](gone.md)\n")
    text = InlineRepo(memory.path).run("native", "check", "--dir", ".").stdout
    assert "MEMORY.md:9: fault: a dead pointer: gone.md does not exist." in text


def test_a_healthy_folder_is_green_beside_generated_and_hidden_files(memory):
    for name in ("memory-focus-hints.md", "MEMORY.backup.md", ".stversions/a.md", "x.json"):
        memory.write(name, "text")
    report = memory.run("check")
    assert (report["notes"], report["lines"], report["bytes"]) == (4, 8, len(INDEX.encode()))
    assert (report["ok"], report["faults"], report["warnings"]) == (True, [], [])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- [gone](gone.md)", ("dead_pointer", "gone.md")),
        ("- [again](./oauth.md#top) — other words", ("duplicate", "oauth.md")),
        ("See [the cart](old-cart.md) " + "x" * 123, ("long_pointer", "old-cart.md")),
        ("<<<<<<< HEAD", ("sync_conflict", "MEMORY.md")),
    ],
)
def test_each_fault_in_the_index_is_red(memory, line, expected):
    memory.write("MEMORY.md", f"{INDEX}{line}\n")
    assert memory.faults() == [expected]


@pytest.mark.parametrize(
    "name",
    ["oauth.sync-conflict-20260101-1-A.md", "MEMORY (Al's conflicted copy).md", "MEMORY 2.md"],
)
def test_a_conflict_copy_is_a_fault_and_no_note(memory, name):
    memory.write(name, INDEX)
    assert memory.faults() == [("sync_conflict", name)]


def test_the_soft_budget_warns_and_the_hard_one_fails(memory):
    memory.write("MEMORY.md", INDEX + memory.listed(127))
    assert [warning["code"] for warning in memory.run("check")["warnings"]] == ["lines_budget"]
    memory.write("MEMORY.md", INDEX + memory.listed(128))
    assert memory.faults() == [("lines_budget", "MEMORY.md")]
    memory.write("MEMORY.md", INDEX + memory.listed(128).replace("x", "語" * 120, 60))
    assert ("bytes_budget", "MEMORY.md") in memory.faults()


def test_pointers_and_pins_past_the_cut_are_named(memory):
    memory.write("MEMORY.md", INDEX + memory.listed(194))
    assert memory.faults("--pin", "n191", "--pin", "n192")[1:] == [
        ("cut_off", "MEMORY.md"),
        ("past_cut", "n192.md"),
        ("past_cut", "n193.md"),
        ("missing_pin", "n192.md"),
    ]
