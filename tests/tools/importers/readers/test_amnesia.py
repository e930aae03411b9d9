"""Importing Amnesia's entities."""

import json
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.readers import amnesia

STORE = ".claude/amnesia"
ACME = {
    "entity": "acme",
    "permanent_facts": {"metadata": {"seats": 12}, "items": ["Invoices go out monthly"]},
    "decisions": [
        {"date": "2026-03-02", "author": "ana", "decision": "Export daily", "why": "Size"}
    ],
    "current_status": {"phase": "rollout", "tracker_ids": ["S-1", "S-2"], "blockers": []},
    "last_session": {"date": "2026-03-04", "summary": "Exported February"},
    "technical_notes": ["The ERP allows 60 requests a minute"],
}
LEGACY = {
    "client": "old",
    "permanent_facts": {"contacts": ["ana", "bo"], "items": "Invoices go out monthly"},
    "decisions": "Load nightly",
    "current_status": {"jira_tickets": ["E-7"]},
    "last_session": "Paused the load",
    "sla": {"hours": 4},
}


def statements(entries):
    return [entry["statement"] for entry in entries]


def test_the_current_shape_becomes_an_entity(repo):
    repo.write(f"{STORE}/memory/acme.json", json.dumps(ACME))
    repo.data("import", "amnesia")
    acme = repo.data("entity", "acme")
    assert acme["status"] == "phase: rollout\ntracker_ids: S-1, S-2"
    assert statements(acme["facts"]) == ["Invoices go out monthly", "seats: 12 (acme)"]
    assert statements(acme["decisions"]) == ["Export daily\n\nauthor: ana"]
    assert (acme["decisions"][0]["why"], acme["decisions"][0]["date"]) == ("Size", "2 March 2026")
    assert statements(acme["lessons"]) == ACME["technical_notes"]
    assert acme["last_session"] == {"date": "2026-03-04", "branch": "", "text": "Exported February"}


def test_the_legacy_shape_becomes_an_entity(repo):
    repo.write(f"{STORE}/memory/old.json", json.dumps(LEGACY))
    repo.data("import", "amnesia")
    old = repo.data("entity", "old")
    facts = ["Invoices go out monthly", "contacts: ana, bo (old)", "sla: hours: 4 (old)"]
    assert statements(old["facts"]) == facts
    assert (old["status"], old["last_session"]["text"]) == ("jira_tickets: E-7", "Paused the load")


def test_entities_that_share_a_fact_are_imported_once(repo):
    repo.write(f"{STORE}/memory/acme.json", json.dumps(ACME))
    repo.write(f"{STORE}/memory/old.json", json.dumps(LEGACY))
    repo.data("import", "amnesia")
    assert "Invoices go out monthly" in statements(repo.data("entity", "old")["facts"])
    assert repo.data("import", "amnesia")["diff"] == ""


def test_a_log_written_on_windows_joins_its_entity(repo):
    repo.write(f"{STORE}/sessions/2026-03-09.md", "\ufeff## project:acme\r\nMet.\r\nLeft.\r\n")
    repo.data("import", "amnesia")
    assert repo.data("entity", "acme")["last_session"]["text"] == "Met.\nLeft."


def test_a_broken_file_among_others_is_skipped_with_its_line(repo):
    repo.write(f"{STORE}/memory/acme.json", json.dumps(ACME))
    repo.write(f"{STORE}/memory/broken.json", "{")
    (skipped,) = repo.data("import", "amnesia")["skipped"]
    assert "broken.json:1: this is not valid JSON" in skipped["reason"]


def test_a_status_saved_since_is_kept(repo):
    repo.write(f"{STORE}/memory/acme.json", json.dumps(ACME))
    repo.data("import", "amnesia")
    repo.save(entities=[{"name": "acme", "status": "Live"}])
    assert [r["name"] for r in repo.data("import", "amnesia")["skipped"]] == ["acme-status"]
    assert repo.data("entity", "acme")["status"] == "Live"


def test_an_undated_session_is_not_repeated_when_the_store_is_written_again(repo):
    for day in ("2026-01-10", "2026-02-11"):
        repo.write(f"{STORE}/memory/old.json", json.dumps({**LEGACY, "updated_at": day}))
        repo.data("import", "amnesia")
    assert [note["date"] for note in repo.data("entity", "old")["notes"]] == ["2026-01-10"]


def test_a_store_with_nothing_readable_is_refused(repo):
    repo.write(f"{STORE}/memory/acme.json", "[1]")
    assert repo.error("import", "amnesia")["code"] == "wrong_kind"


keys = st.sampled_from([*ACME, "items", "metadata", "date", "decision", "tags", "other"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(keys, values, max_size=4))
def test_fields_of_any_type_are_read_and_an_unknown_one_is_kept(fields):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.json")
        path.write_text(json.dumps({**fields, "entity": "a", "colour": "teal"}))
        assert "colour: teal (a)" in [record.text for record in amnesia.read(path)]


BY_USER = json.dumps({"decisions": [{"author": "user", "decision": "Export daily"}]})


def test_an_author_that_is_only_a_role_stays_out(repo):
    repo.write(f"{STORE}/memory/acme.json", BY_USER)
    repo.data("import", "amnesia")
    assert statements(repo.data("entity", "acme")["decisions"]) == ["Export daily"]


def test_a_decision_that_came_in_with_its_author_is_not_added_again(repo):
    repo.save(decisions=[{"text": "Export daily\n\nauthor: user", "why": "Size", "tags": ["acme"]}])
    repo.write(f"{STORE}/memory/acme.json", BY_USER)
    assert repo.outcomes("amnesia") == {"already_there": 1}
