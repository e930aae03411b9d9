import pytest

from memtoad.diary.merge import on_disk
from memtoad.diary.merge.merger import merge_texts
from memtoad.project import Project
from tests.support import DECISIONS, SESSION


@pytest.fixture
def conflicted(repo):
    """A merge that git gave up on, because this clone has no driver."""
    for branch in ("a", "b"):
        repo.git("checkout", "-qb", branch, "main")
        repo.save(note=f"Note {branch}.", open_items=[f"Item {branch}."])
        repo.data("add", "decision", f"Choice {branch}.\n```\nx\n```", "--why", "Same.")
        repo.commit()
    assert repo.call(["git", "merge", "a"]).returncode == 1
    return repo


@pytest.mark.parametrize("committed", [False, True])
def test_merge_resolves_a_conflicted_diary_afterwards(conflicted, committed):
    if committed:
        conflicted.commit("Markers and all")
    assert conflicted.data("merge") == {"conflicts": {SESSION: 0, DECISIONS: 0}}
    status = conflicted.data("status")
    assert (status["decisions"], status["notes"], len(status["open_items"])) == (4, 3, 4)
    assert conflicted.read(DECISIONS).count("**Why**: Same.") == 2
    assert conflicted.data("check")["errors"] == []


def test_merge_keeps_an_edit_made_after_the_conflict(conflicted):
    conflicted.append(DECISIONS, "A hand edit.\n")
    conflicted.data("merge")
    assert conflicted.read(DECISIONS).endswith("A hand edit.\n")
    assert conflicted.data("status")["decisions"] == 4


def test_merge_keeps_an_edit_made_while_it_runs(conflicted, monkeypatch):
    edits = ["A hand edit.\n"]

    def merge_during_an_edit(*sides):
        if edits:
            conflicted.append(DECISIONS, edits.pop())
        return merge_texts(*sides)

    monkeypatch.setattr(on_disk, "merge_texts", merge_during_an_edit)
    assert on_disk.resolve(Project.at(str(conflicted.root)), [DECISIONS]) == {DECISIONS: 0}
    assert conflicted.read(DECISIONS).endswith("A hand edit.\n")
