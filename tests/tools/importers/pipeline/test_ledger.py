"""Remembering what earlier imports wrote."""

import hashlib
import json

import pytest

from memtoad.project import Project
from memtoad_tools.importers.pipeline.transfer import transfer
from memtoad_tools.importers.records import Record
from tests.support import LESSONS


def test_an_undone_import_can_be_repeated(repo):
    repo.store_lessons("Seed after migrating.", "Poll slowly.")
    repo.data("import", "cmemory")
    repo.data("undo")
    assert repo.outcomes("cmemory") == {"added": 2}


def test_an_edited_entry_does_not_come_back(repo):
    repo.store_lessons("Seed after migrating.", "Poll slowly.")
    repo.data("import", "cmemory")
    repo.write(LESSONS, repo.read(LESSONS).replace("Poll slowly.", "Poll once a minute."))
    assert repo.outcomes("cmemory") == {"already_there": 1, "skipped": 1}


@pytest.mark.parametrize(
    ("record", "identity"),
    [
        (Record("1", "lesson", "Poll  Slowly.", "It broke."), "\nlesson\npoll slowly\nit broke"),
        (Record("a.md", "decision", "Poll.", slug="poll"), "a.md\ndecision\npoll\n"),
        (Record("1", "fact", "Pays.", entity="Acme"), "Acme\ndecision\npays\n"),
        (
            Record("1", "note", "Met.", date="2 March 2026", tags=["b", "A"]),
            "note\n2026-03-02\nmet\na\nb",
        ),
        (Record("1", "note", "Met."), "note\n\nmet"),
        (Record("1", "open item", "Move it."), "open item\nmove it"),
    ],
)
def test_the_ledger_of_the_first_release_keeps_a_removed_record_out(repo, record, identity):
    store = repo.root.resolve()
    fingerprint = hashlib.sha256(f"{store}{identity}".encode()).hexdigest()[:20]
    repo.write(".git/memtoad/imported.json", json.dumps({fingerprint: "one-database"}))
    transfer(Project.at(str(repo.root)), store, [record])
    assert record.outcome == "skipped"
