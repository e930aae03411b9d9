from tests.tools.native.samples import (
    ARCHIVE,
    INDEX,
)


def test_cover_uses_the_notes_own_words(memory):
    memory.note("auth", "Rule: twelve hours, see [x](y.md) and PR #12")
    memory.write("sub/odd (1).md", "# No front matter\n")
    memory.run("cover")
    assert memory.read("MEMORY-archive.md") == ARCHIVE + (
        "- [auth](auth.md) — Rule: twelve hours, see [x]\\(y.md) and PR #12\n"
        "- [odd (1)](sub/odd%20%281%29.md) — No front matter\n"
    )


def test_a_covered_note_is_no_orphan(memory):
    memory.write("sub/odd (1).md", "# No front matter\n")
    assert memory.run("cover")["changed"]
    assert memory.run("check")["ok"] and memory.run("cover")["changed"] == []


def test_a_lost_hub_orphans_its_notes_and_one_pointer_covers_them(memory):
    memory.write("MEMORY.md", INDEX.replace("- [Database](hub-db.md) — locks\n", ""))
    assert memory.faults() == [("orphan", "db-locks.md"), ("orphan", "hub-db.md")]
    assert memory.run("cover")["covered"] == ["hub-db.md"]
    assert memory.run("check")["warnings"] == []


def test_a_broken_note_is_reported_and_stops_nothing(memory):
    memory.write("binary.md", b"\xff\x00")
    memory.note("auth")
    assert memory.run("cover")["covered"] == ["auth.md", "binary.md"]
    assert memory.faults() == [("unreadable", "binary.md")]
