"""Remembering what earlier imports wrote."""

import hashlib
import json

import pytest

from memtoad.project import Project
from memtoad_tools.importers.pipeline.transfer import transfer
from memtoad_tools.importers.records import Record
from tests.support import DECISIONS, LESSONS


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


PARTS = "Jobs\n\n**Context:** Jobs were lost.\n\n**Decision:** {}\n\n**Consequences:** {}"


def bring(repo, text, **fields):
    record = Record("a.md", "decision", text, slug="jobs", is_whole=True, **fields)
    transfer(Project.at(str(repo.root)), repo.root, [record])
    return record.outcome


@pytest.mark.parametrize("newer", [("Use Redis.", "Slower."), ("Use Postgres.", "Faster.")])
def test_an_untouched_decision_record_follows_the_store(repo, newer):
    bring(repo, PARTS.format("Use Postgres.", "Slower."))
    assert bring(repo, PARTS.format(*newer)) == "updated"
    assert PARTS.format(*newer) in repo.read(DECISIONS)


@pytest.mark.parametrize("text", [PARTS.format("Use Postgres.", "Slower."), "Use Postgres."])
@pytest.mark.parametrize("edit", ["`db/**`\n\nMy own words.", "`mine/**`"])
def test_an_edit_beside_the_statement_is_never_overwritten(repo, text, edit):
    bring(repo, text, applies_to=["db/**"])
    repo.write(DECISIONS, repo.read(DECISIONS).replace("`db/**`", edit))
    bring(repo, text.replace("Postgres", "Redis"), applies_to=["db/**"])
    assert edit in repo.read(DECISIONS)


@pytest.mark.parametrize("first_release", [False, True])
def test_an_edit_to_another_part_of_a_decision_record_is_never_overwritten(repo, first_release):
    bring(repo, PARTS.format("Use Postgres.", "Slower."))
    if first_release:
        identity = f"{repo.root.resolve()}a.md\ndecision\nuse postgres\njobs were lost"
        fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:20]
        assert fingerprint in repo.read(".git/memtoad/imported.json")
        repo.write(".git/memtoad/imported.json", json.dumps({fingerprint: "jobs"}))
    repo.write(DECISIONS, repo.read(DECISIONS).replace("Slower.", "My own words."))
    bring(repo, PARTS.format("Use Redis.", "Slower."))
    assert "My own words." in repo.read(DECISIONS)
