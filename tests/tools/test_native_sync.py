"""`native sync`, finding the folder, and working on every project at once."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memtoad.hosts.claude_folders import project_folder
from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.notes import read_notes
from tests.support import DECISIONS, SOURCE, Repo

CENTS = "memtoad-decision-money-in-cents.md"
STARTER = "# Session Context\n\n<!-- memtoad:uninitialized -->\n"


@pytest.fixture
def memory(repo):
    return Repo(Path(project_folder(str(repo.root)), "memory"))


def declare(home, **scope):
    Repo(home).write(".claude/memory_scope.json", json.dumps(scope))


def test_sync_mirrors_state_decisions_and_entities_behind_three_lines(repo, memory):
    repo.save(
        decisions=[{"slug": f"d{n}", "text": f"Rule {n}: see [x](y.md)."} for n in range(200)],
        entities=[{"name": "Acme/EU", "status": "Pilot", "facts": ["Pays net 30.", "Uses SAP."]}],
    )
    diary = repo.snapshot()
    assert len(repo.data("native", "sync", "--dry-run")["added"]) == 205
    assert not memory.root.exists()
    repo.data("native", "sync", cwd="src")
    notes = {note.name: note for note in read_notes(memory.root)}
    assert all(note.mirrored for note in notes.values())
    assert "- Remove the old cart." in notes["memtoad-state"].body
    assert "Floats drifted" in notes["memtoad-decision-money-in-cents"].body
    assert notes["memtoad-status-acme-eu"].description == "Status of Acme/EU: Pilot"
    assert notes["memtoad-facts-acme-eu"].body.startswith("- Pays net 30.\n- Uses SAP.")
    assert memory.read("MEMORY.md").count("\n- ") == 3
    assert repo.data("native", "check")["warnings"] == []
    assert (repo.data("native", "sync")["changed"], repo.snapshot()) == ([], diary)


def test_a_note_whose_source_is_gone_is_kept_labelled_and_comes_back(repo, memory):
    repo.data("native", "sync")
    note = memory.read(CENTS)
    repo.save(decisions=[{"slug": "decimal", "text": "Use Decimal.", "reverses": "money-in-cents"}])
    assert repo.data("native", "sync")["source_gone"] == [CENTS]
    assert "No longer current (superseded by decimal)" in memory.read("MEMORY-archive.md")
    assert "Floats drifted" in memory.read(CENTS)
    assert CENTS not in memory.read("hub-memtoad-decisions.md")
    again = repo.data("native", "sync")
    assert (again["source_gone"], again["changed"]) == ([CENTS], [])
    repo.git("checkout", DECISIONS)
    assert repo.data("native", "sync")["source_gone"] == ["memtoad-decision-decimal.md"]
    assert memory.read(CENTS) == note
    assert repo.data("native", "check")["warnings"] == []


def test_sync_names_the_notes_that_the_diary_lacks_and_touches_none(repo, memory):
    own = {
        "MEMORY.md": "\ufeff# Mine\r\n\r\nFree text",
        "known.md": "---\ntype: project\n---\nAmounts are stored as\nINTEGER cents",
        "reversed.md": "Amounts are not stored as integer cents.",
        "memtoad-state.md": "My own note, with an unlucky name.",
    }
    for name, text in own.items():
        memory.write(name, text)
    assert repo.data("native", "sync")["not_in_diary"] == ["memtoad-state.md", "reversed.md"]
    assert memory.read("MEMORY.md").startswith(own.pop("MEMORY.md") + "\r\n\r\n## Project diary\r")
    assert {name: memory.read(name) for name in own} == own


def test_an_edited_mirror_stays_until_the_diary_changes_and_is_then_backed_up(repo, memory):
    repo.data("native", "sync")
    memory.append("memtoad-state.md", "Added by hand.\n")
    assert repo.data("native", "sync")["edited"] == ["memtoad-state.md"]
    repo.save(state="The shop is closed.")
    backup = Path(repo.data("native", "sync")["backup"])
    assert "Added by hand." in (backup / "memtoad-state.md").read_text()
    assert "Current state: The shop is closed." in memory.read("MEMORY.md")


def test_sync_leaves_folded_mirrors_in_their_hub(repo):
    repo.data("native", "sync")
    hubs = {"hub-mine": {"slugs": ["memtoad-state", CENTS, "hub-memtoad-decisions"]}}
    repo.data("native", "fold", "-", stdin=json.dumps({"hubs": hubs}))
    assert repo.data("native", "sync")["changed"] == []


def test_parallel_syncs_write_each_line_once(repo):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: repo.data("native", "sync"), range(4)))
    assert sorted(len(run["added"]) for run in runs) == [0, 0, 0, 3]
    assert repo.data("native", "check")["warnings"] == []


def test_sync_needs_a_filled_diary(repo, tmp_path):
    bare = Repo(tmp_path, repo.program)
    assert bare.error("native", "sync")["code"] == "no_diary"
    bare.write("diary/session_context.md", STARTER)
    assert bare.error("native", "sync", "--dir", "new")["code"] == "empty_diary"
    assert not (bare / "new").exists()


def test_work_trees_share_the_folder_and_settings_move_it(repo, memory, home, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    assert memory_folder(str(tmp_path / "tree")) == str(memory.root)
    Repo(home).write(".claude/settings.json", '{"autoMemoryDirectory": "~/all"}')
    assert memory_folder(str(repo.root)) == str(home / "all")
    repo.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/shop/"}')
    assert memory_folder(str(tmp_path / "tree")) == str(home / "shop")


def test_all_fails_loudly_unless_this_machine_owns_something(repo, memory, home):
    memory.write("MEMORY.md", "# Memory\n")
    assert repo.error("native", "check", "--all")["code"] == "no_scope"
    declare(home, nodes={"desk": {"owns": ["-nothing-*"]}})
    done = repo.run("native", "cover", "--all", "--quiet", MACHINE_KEY="lab")
    assert done.returncode == 1 and "'lab', is not declared" in done.stderr
    assert repo.error("native", "check", "--all", "--machine", "desk")["code"] == "nothing_owned"
    assert repo.error("native", "check", "--all", "--dir", ".", code=2)["code"] == "usage"


def test_all_keeps_to_the_scope_and_goes_on_past_a_broken_folder(repo, home):
    projects = Repo(home / ".claude/projects")
    for slug in ("-a-bad", "-a-good", "-a-never", "-a-worktrees-1", "-b"):
        projects.write(f"{slug}/memory/MEMORY.md", b"\xff" if slug == "-a-bad" else "# Memory\n")
        projects.write(f"{slug}/memory/note.md", "Text.")
    projects.write("-a-none/session.jsonl", "")
    nodes = {"Lab": {"owns": ["-a-*"]}}
    declare(home, never=["-a-never"], never_glob=["*-worktrees-*"], nodes=nodes)
    bad, good = repo.data("native", "cover", "--all", "--machine", "lab.local", code=1)["folders"]
    assert (bad["error"]["code"], good["covered"]) == ("not_utf8", ["note.md"])
    written = [path for path in projects.snapshot() if "archive" in path]
    assert written == ["-a-good/memory/MEMORY-archive.md"]


def test_cron_syncs_every_project_silently_from_a_bare_environment(repo, home, tmp_path):
    other = Repo.with_diary(tmp_path / "my app.v2")
    other.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/moved"}')
    for project in (repo, other):
        Path(project_folder(str(project.root))).mkdir(parents=True)
    declare(home, nodes={"lab": {"owns": "*"}})
    cron = ["env", "-i", f"HOME={home}", f"PYTHONPATH={SOURCE}", "MACHINE_KEY=lab", sys.executable]
    for action in ("sync", "cover", "check"):
        done = Repo(home).call([*cron, "-m", "memtoad_tools", "native", action, "--all", "--quiet"])
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert repo.data("native", "check")["notes"] == len(read_notes(home / "moved")) == 3


def test_a_shared_fact_is_mirrored_for_each_entity(repo, memory):
    repo.save(entities=[{"name": name, "facts": ["Pays net 30."]} for name in ("acme", "beta")])
    repo.data("native", "sync")
    assert all("Pays net 30." in memory.read(f"memtoad-facts-{n}.md") for n in ("acme", "beta"))
