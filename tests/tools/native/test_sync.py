import json
from pathlib import Path

from memtoad_tools.native.notes import read_notes
from tests.support import DECISIONS
from tests.tools.inline_repo import InlineRepo

CENTS = "memtoad-decision-money-in-cents.md"
STARTER = "# Session Context\n\n<!-- memtoad:uninitialized -->\n"
ACME = {"name": "Acme/EU", "status": "Pilot", "facts": ["Pays net 30.", "Uses SAP."]}
REVERSAL = {"slug": "decimal", "text": "Use Decimal.", "reverses": "money-in-cents"}


def test_a_dry_run_creates_no_folder(repo, mirror):
    assert len(repo.data("native", "sync", "--dry-run")["added"]) == 3
    assert not mirror.root.exists()


def test_the_state_and_the_decisions_become_notes(repo, mirror):
    repo.data("native", "sync", cwd="src")
    notes = {note.name: note for note in read_notes(mirror.root) if note.mirrored}
    assert "- Remove the old cart." in notes["memtoad-state"].body
    assert "Floats drifted" in notes["memtoad-decision-money-in-cents"].body


def test_an_entity_gets_a_note_for_its_status_and_one_for_its_facts(repo, mirror):
    repo.save(entities=[ACME])
    repo.data("native", "sync")
    notes = {note.name: note for note in read_notes(mirror.root)}
    assert notes["memtoad-status-acme-eu"].description == "Status of Acme/EU: Pilot"
    assert notes["memtoad-facts-acme-eu"].body.startswith("- Pays net 30.\n- Uses SAP.")


def test_any_number_of_notes_is_reached_from_three_lines_of_the_index(repo, mirror):
    decisions = [{"slug": f"d{n}", "text": f"Rule {n}: see [x](y.md)."} for n in range(200)]
    repo.save(decisions=decisions, entities=[ACME])
    assert len(repo.data("native", "sync")["added"]) == 205
    assert mirror.read("MEMORY.md").count("\n- ") == 3
    assert repo.data("native", "check")["warnings"] == []


def test_a_second_sync_changes_nothing(repo):
    repo.save(entities=[ACME])
    assert repo.data("native", "sync")["changed"]
    assert repo.data("native", "sync")["changed"] == []


def test_sync_leaves_the_project_as_it_is(repo):
    before = repo.snapshot()
    assert repo.data("native", "sync")["changed"]
    assert repo.snapshot() == before


def test_a_note_whose_source_is_gone_is_kept_labelled_and_archived(repo, mirror):
    repo.data("native", "sync")
    repo.save(decisions=[REVERSAL])
    assert repo.data("native", "sync")["source_gone"] == [CENTS]
    assert "No longer current (superseded by decimal)" in mirror.read("MEMORY-archive.md")
    assert "Floats drifted" in mirror.read(CENTS)
    assert CENTS not in mirror.read("hub-memtoad-decisions.md")


def test_a_note_whose_source_is_gone_is_labelled_only_once(repo):
    repo.data("native", "sync")
    repo.save(decisions=[REVERSAL])
    repo.data("native", "sync")
    again = repo.data("native", "sync")
    assert (again["source_gone"], again["changed"]) == ([CENTS], [])


def test_a_note_comes_back_with_its_source(repo, mirror):
    repo.data("native", "sync")
    note = mirror.read(CENTS)
    repo.save(decisions=[REVERSAL])
    repo.data("native", "sync")
    repo.git("checkout", DECISIONS)
    assert repo.data("native", "sync")["source_gone"] == ["memtoad-decision-decimal.md"]
    assert mirror.read(CENTS) == note
    assert repo.data("native", "check")["warnings"] == []


def test_an_edited_mirror_stays_until_the_diary_changes_and_is_then_backed_up(repo, mirror):
    repo.data("native", "sync")
    mirror.append("memtoad-state.md", "Added by hand.\n")
    assert repo.data("native", "sync")["edited"] == ["memtoad-state.md"]
    repo.save(state="The shop is closed.")
    backup = Path(repo.data("native", "sync")["backup"])
    assert "Added by hand." in (backup / "memtoad-state.md").read_text()
    assert "Current state: The shop is closed." in mirror.read("MEMORY.md")


def test_sync_leaves_folded_mirrors_in_their_hub(repo):
    repo.data("native", "sync")
    hubs = {"hub-mine": {"slugs": ["memtoad-state", CENTS, "hub-memtoad-decisions"]}}
    repo.data("native", "fold", "-", stdin=json.dumps({"hubs": hubs}))
    assert repo.data("native", "sync")["changed"] == []


def test_sync_needs_a_filled_diary(repo, tmp_path):
    bare = InlineRepo(tmp_path)
    assert bare.error("native", "sync")["code"] == "no_diary"
    bare.write("diary/session_context.md", STARTER)
    assert bare.error("native", "sync", "--dir", "new")["code"] == "empty_diary"
    assert not (bare / "new").exists()
