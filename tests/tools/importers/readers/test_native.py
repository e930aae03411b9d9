"""Importing Claude Code's own memory."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.readers.native import note_record
from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.notes import SOURCE_FIELD, parse_note

FEEDBACK = """---
name: real_database
description: Tests use a real database
metadata:
  type: feedback
  owner: ana
date: 2026-02-03
---

Do not mock it.

**Why:** A mock hid a broken migration.
**How to apply:** Start Postgres first.
"""


def memory(repo, **notes):
    folder = Path(memory_folder(str(repo.root)))
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in notes.items():
        (folder / f"{name}.md").write_text(text)


def test_feedback_becomes_a_lesson_with_its_why_date_and_other_fields(repo):
    memory(repo, a=FEEDBACK)
    repo.data("import", "native")
    entry = repo.data("show", "real-database")
    assert entry["statement"] == (
        "Tests use a real database\n\nDo not mock it.\n\n"
        "**How to apply:** Start Postgres first.\n\nowner: ana"
    )
    assert (entry["kind"], entry["why"]) == ("lesson", "A mock hid a broken migration.")
    assert (entry["date"], entry["tags"]) == ("3 February 2026", ["feedback"])


def test_prose_in_the_index_comes_over_without_the_pointers(repo):
    memory(repo, MEMORY="# Memory\n\n- [a](a.md) — hook\n\n## Build\n- Run make twice\n")
    assert [record["name"] for record in repo.data("import", "native")["added"]] == [
        "build-run-make-twice"
    ]


def test_a_note_that_mirrors_the_diary_is_skipped(repo):
    memory(repo, a=FEEDBACK, b=f"---\nname: b\n{SOURCE_FIELD}: x\n---\nFrom the diary.")
    assert "native sync" in repo.data("import", "native")["skipped"][0]["reason"]


def test_a_note_does_not_overwrite_an_entry_of_its_name(repo):
    memory(repo, c="---\nname: money-in-cents\ndescription: Round half even\ntype: project\n---\n")
    assert repo.data("import", "native")["added"][0]["name"] == "money-in-cents-2"


def test_a_projects_folder_leads_to_its_memory(repo):
    memory(repo, a=FEEDBACK)
    assert repo.data("import", "native", ".")["added"][0]["name"] == "real-database"


def test_a_note_that_changed_updates_its_entry(repo):
    for tool in ("Postgres", "MySQL"):
        memory(repo, a=FEEDBACK.replace("Postgres", tool))
        report = repo.data("import", "native")
    assert (report["added"], report["updated"][0]["name"]) == ([], "real-database")
    assert "Start MySQL" in repo.data("show", "real-database")["statement"]


@given(st.lists(st.sampled_from(["Why: ", "**Why:** ", "**A:** ", "\n", "```", "# ", "word "])))
def test_taking_the_why_out_of_a_note_loses_no_word(pieces):
    record = note_record(parse_note("a.md", "".join(pieces)))
    assert (record.text + record.why).count("word") == pieces.count("word ")


def test_a_note_whose_name_says_little_gets_a_claim_and_keeps_it(repo):
    for text in ("Exports use semicolons.", "Exports need tabs."):
        memory(repo, note1=f"---\nname: note1\ntype: feedback\n---\n\n{text}\n")
        repo.data("import", "native")
    assert repo.data("show", "note1-exports-use-semicolons")["statement"] == "Exports need tabs."


def test_notes_that_no_longer_hold_are_history(repo):
    memory(
        repo,
        slow_cache="---\ntype: project\nstatus: refuted\n---\nThe cache is slow.",
        old_port="---\ntype: project\nsuperseded_by: new_port.md\n---\nServe on 80.",
        new_port="---\ntype: project\n---\nServe on 443.",
    )
    repo.data("import", "native")
    statuses = [
        repo.data("show", slug)["status"] for slug in ("slow-cache", "old-port", "new-port")
    ]
    assert statuses == ["retired", "superseded", "active"]
