"""Importing Claude Code's own memory."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.native import note_record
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


def test_notes_and_index_prose_come_over_but_mirrored_notes_do_not(repo):
    memory(
        repo,
        MEMORY="# Memory\n\n- [a](a.md) — hook\n\n## Build\n- Run make twice\n",
        a=FEEDBACK,
        b=f"---\nname: b\n{SOURCE_FIELD}: x\n---\nFrom the diary.",
        c="---\nname: money-in-cents\ndescription: Round half even\ntype: project\n---\n",
    )
    report = repo.data("import", "native")
    names = [record["name"] for record in report["added"]]
    assert names == ["real-database", "money-in-cents-2", "build-run-twice"]
    assert "native sync" in report["skipped"][0]["reason"]
    entry = repo.data("show", "real-database")
    assert entry["statement"] == (
        "Tests use a real database\n\nDo not mock it.\n\n"
        "**How to apply:** Start Postgres first.\n\nowner: ana"
    )
    assert (entry["kind"], entry["why"]) == ("lesson", "A mock hid a broken migration.")
    assert (entry["date"], entry["tags"]) == ("3 February 2026", ["feedback"])
    assert len(repo.data("import", "native", ".")["already_there"]) == 3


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
