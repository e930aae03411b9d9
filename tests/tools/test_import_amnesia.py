"""Importing Amnesia's entities and session logs."""

import json
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers import amnesia
from memtoad_tools.importers.amnesia_logs import parse_log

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
LOG = """# Session Log - 2026-03-09

---

## project:acme (08:56)
### Summary
Exported March.
### Next
- [ ] Export April

---

## project:acme (14:00)
### Summary
```
## project:quoted (00:00)
```
"""


def statements(entries):
    return [entry["statement"] for entry in entries]


def test_both_shapes_and_the_logs_become_entities(repo):
    repo.write(f"{STORE}/memory/acme.json", json.dumps(ACME))
    repo.write(f"{STORE}/memory/broken.json", "{")
    repo.write(f"{STORE}/memory/old.json", json.dumps(LEGACY))
    repo.write(f"{STORE}/sessions/2026-03-09.md", "\ufeff" + LOG.replace("\n", "\r\n"))
    (skipped,) = repo.data("import", "amnesia")["skipped"]
    assert "broken.json:1: this is not valid JSON" in skipped["reason"]

    acme = repo.data("entity", "acme")
    assert acme["status"] == "phase: rollout\ntracker_ids: S-1, S-2"
    assert statements(acme["facts"]) == ["Invoices go out monthly", "seats: 12 (acme)"]
    assert statements(acme["decisions"]) == ["Export daily\n\nauthor: ana"]
    assert (acme["decisions"][0]["why"], acme["decisions"][0]["date"]) == ("Size", "2 March 2026")
    assert statements(acme["lessons"]) == ACME["technical_notes"]
    assert [(note["date"], note["text"]) for note in acme["notes"]] == [
        ("2026-03-09", "```\n## project:quoted (00:00)\n```\n\nTime: 14:00"),
        ("2026-03-09", "Exported March.\n\nNext:\n- [ ] Export April\n\nTime: 08:56"),
        ("2026-03-04", "Exported February"),
    ]
    old = repo.data("entity", "old")
    facts = ["Invoices go out monthly", "contacts: ana, bo (old)", "sla: hours: 4 (old)"]
    assert statements(old["facts"]) == facts
    assert (old["status"], old["last_session"]["text"]) == ("jira_tickets: E-7", "Paused the load")
    assert repo.data("import", "amnesia")["diff"] == ""
    assert repo.run("check").returncode == 0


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


@given(st.lists(st.sampled_from([*LOG.split("\n")[1:], "## Other", "===", "##"]), max_size=12))
def test_no_text_of_a_log_is_lost(lines):
    records = parse_log("2026-03-09.md", "\n".join([*lines, "", "kept"]))
    assert "kept" in records[-1].text
