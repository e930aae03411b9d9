"""`native check`, `cover` and `fold`, on a folder with an index, a hub and an archive."""

import json
import os
from pathlib import Path

import pytest

from memtoad import cli
from memtoad_tools.cli import COMMANDS

INDEX = """# Memory

- [oauth](oauth.md) — Tokens rotate on each use
- [pool](db-pool.md)  —  Holds *20* connections
  and never more

## 🗂 Hubs
- [Database](hub-db.md) — locks
"""
HUB = "# Database\n\n- [locks](db-locks.md) — Advisory locks\n"
ARCHIVE = "# Memory Archive\n\n- [cart](old-cart.md) — Removed in March\n"


class Folder:
    def __init__(self, path, capsys):
        self.path, self._capsys = path, capsys
        path.mkdir()

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def note(self, name, description="A note", more=""):
        self.write(f"{name}.md", f"---\ndescription: {description}\ntype: user\n{more}---\nText.\n")

    def listed(self, count, hook="x"):
        for number in range(count):
            self.note(f"n{number}")
        return "".join(f"- [n](n{number}.md) — {hook}\n" for number in range(count))

    def snapshot(self):
        return {path.name: path.read_bytes() for path in self.path.iterdir()}

    def run(self, *args, code=0):
        argv = ["native", *map(str, args), "--dir", str(self.path), "--json"]
        exit_code = cli.main(argv, COMMANDS)
        answer = json.loads(self._capsys.readouterr().out)
        assert exit_code == code, answer
        return answer["data"] or answer["error"]

    def faults(self, *args):
        faults = self.run("check", *args, code=1)["faults"]
        return [(fault["code"], fault["target"] or fault["file"]) for fault in faults]

    def fold(self, hubs, *args, code=0, **more):
        path = self.path.parent / "mapping.json"
        path.write_text(json.dumps({"hubs": hubs, **more}))
        return self.run("fold", path, *args, code=code)


@pytest.fixture
def memory(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)  # no diary and no repository
    folder = Folder(tmp_path / "memory", capsys)
    for name, text in {"MEMORY.md": INDEX, "hub-db.md": HUB, "MEMORY-archive.md": ARCHIVE}.items():
        folder.write(name, text)
    for name in ("oauth", "db-pool", "db-locks", "old-cart"):
        folder.note(name)
    return folder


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


def test_a_name_inside_another_or_in_a_comment_is_still_an_orphan(memory):
    memory.note("auth")
    quoted = "<!-- - [a](auth.md) -->\n```\n- [a](auth.md)\n```\nWrite `[a](auth.md)`.\n"
    memory.write("MEMORY.md", INDEX + quoted)
    assert memory.faults() == [("orphan", "auth.md")]


@pytest.mark.parametrize(
    "line",
    [
        "* [a [b]](my%20note.md)",
        '1. [a](<my note.md> "title")',
        "- [a](my note.md) and [b](https://example.com/b.md)",
        "- [[my note]] — hook",
    ],
)
def test_other_spellings_of_a_pointer_count(memory, line):
    memory.note("my note")
    memory.write("MEMORY.md", f"{INDEX}{line}\n")
    assert memory.run("check")["ok"]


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


def test_a_pin_applies_only_where_its_note_exists(memory, home):
    (home / ".claude").mkdir()
    (home / ".claude/memory_pins.txt").write_text("# mine\r\nabsent\r\nOAuth\r\ndb-locks.md\r\n")
    memory.note("old-cart", more="pinned: true\n")
    assert memory.faults() == [("missing_pin", "db-locks.md"), ("missing_pin", "old-cart.md")]


def test_cover_uses_the_notes_own_words_and_backs_up_outside(memory, home):
    memory.note("auth", "Rule: twelve hours, see [x](y.md) and PR #12")
    memory.write("sub/odd (1).md", "# No front matter\n")
    assert "+- [auth](auth.md)" in memory.run("cover", "--dry-run")["diff"]
    assert (memory.read("MEMORY-archive.md"), list(home.iterdir())) == (ARCHIVE, [])
    backup = Path(memory.run("cover")["backup"])
    assert memory.read("MEMORY-archive.md") == ARCHIVE + (
        "- [auth](auth.md) — Rule: twelve hours, see [x]\\(y.md) and PR #12\n"
        "- [odd (1)](sub/odd%20%281%29.md) — No front matter\n"
    )
    assert backup.is_relative_to(home) and (backup / "MEMORY-archive.md").read_text() == ARCHIVE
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


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_fold_moves_lines_verbatim_into_old_and_new_hubs(memory, bom, newline):
    def saved(text):
        return bom + text.replace("\n", newline)

    memory.write("MEMORY.md", saved(INDEX))
    memory.write("hub-db.md", saved(HUB).rstrip())
    hubs = {
        "hub-db.md": {"title": "Database", "hook": "locks, pool", "slugs": ["db-locks", "DB-pool"]},
        "hub-auth": {"title": "Auth", "hook": "tokens", "slugs": ["oauth.md"]},
    }
    memory.fold(hubs, hub_section_marker="## 🗂\ufe0f hubs ")
    assert memory.read("hub-db.md") == saved(
        HUB + "- [pool](db-pool.md)  —  Holds *20* connections\n  and never more\n"
    )
    assert (
        memory.read("hub-auth.md") == "# Auth\n\n- [oauth](oauth.md) — Tokens rotate on each use\n"
    )
    assert memory.read("MEMORY.md") == saved(
        "# Memory\n\n\n## 🗂 Hubs\n- [Database](hub-db.md) — locks, pool\n"
        "- [Auth](hub-auth.md) — tokens\n"
    )
    assert memory.run("check")["warnings"] == [] and memory.fold(hubs)["changed"] == []


@pytest.mark.parametrize(
    ("hubs", "more", "code"),
    [
        ({"hub-x.md": {"slugs": ["oauth", "typo"]}}, {}, "not_found"),
        ({"hub-x.md": {"slugs": ["oauth", "orphan"]}}, {}, "unreachable"),
        ({"hub-x.md": {"slugs": ["oauth"]}, "hub-y.md": {"slugs": ["oauth"]}}, {}, "bad_mapping"),
        ({"hub-x.md": {"slugs": ["oauth"], "hook": "x" * 150}}, {}, "bad_mapping"),
        ({"hub-x.md": {"slugs": ["oauth"]}}, {"hub_section_marker": "## Hub"}, "marker_mismatch"),
        ({"hub-x.md": {"slugs": ["db-pool"]}}, {}, "pinned"),
        ({"hub-../../x.md": {"slugs": ["oauth"]}}, {}, "bad_mapping"),
        ({"db-pool.md": {"slugs": ["oauth"]}}, {}, "bad_mapping"),
        ({"hub-x.md": {"slugs": [1]}}, {}, "bad_mapping"),
        ([], {}, "bad_mapping"),
    ],
)
def test_a_refused_fold_writes_nothing(memory, hubs, more, code):
    memory.note("orphan")
    before = memory.snapshot()
    assert memory.fold(hubs, "--pin", "db-pool", code=1, **more)["code"] == code
    assert memory.snapshot() == before


def test_hubs_that_only_list_each_other_are_refused(memory):
    memory.fold({"hub-x.md": {"slugs": ["oauth"]}})
    error = memory.fold({"hub-x": {"slugs": ["hub-db"]}, "hub-db": {"slugs": ["hub-x"]}}, code=1)
    assert "db-locks.md, hub-db.md, hub-x.md, oauth.md would become unreachable" in error["message"]


def test_a_hubs_line_never_lands_past_the_cut(memory):
    hubs = {"hub-n.md": {"slugs": [f"n{number}" for number in range(10)]}}
    pointers = memory.listed(250)
    memory.write("MEMORY.md", f"# Memory\n{pointers}\n## Hubs\n")
    assert memory.fold(hubs, code=1)["code"] == "unreachable"
    memory.write("MEMORY.md", f"# Memory\n{pointers}")
    assert memory.fold(hubs)["cut_off"]
    assert memory.read("MEMORY.md").startswith("# Memory\n\n## 🗂 Hubs\n- [n](hub-n.md)\n\n- [n]")


def test_a_read_only_or_conflicted_index_stops_the_whole_write(memory):
    hubs = {"hub-x.md": {"slugs": ["oauth"]}}
    memory.write("MEMORY.md", f"{INDEX}<<<<<<< ours\n")
    assert memory.fold(hubs, code=1)["code"] == "conflict"
    memory.write("MEMORY.md", INDEX)
    os.chmod(memory.path / "MEMORY.md", 0o444)
    assert memory.fold(hubs, code=1)["code"] == "read_only"
    assert not (memory.path / "hub-x.md").exists()


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        (".DS_Store", "", "no_memory"),
        ("MEMORY.md", "\n", "no_memory"),
        ("README.md", "# A project\n", "not_memory"),
        ("MEMORY.md", "# Memory".encode("utf-16"), "not_utf8"),
    ],
)
@pytest.mark.parametrize("action", ["check", "cover"])
def test_a_wrong_or_empty_folder_is_explained(tmp_path, capsys, action, name, content, code):
    folder = Folder(tmp_path / "other", capsys)
    folder.write(name, content)
    before = folder.snapshot()
    error = folder.run(action, code=1)
    assert (error["code"], folder.snapshot()) == (code, before)
    assert str(folder.path) in error["message"]
