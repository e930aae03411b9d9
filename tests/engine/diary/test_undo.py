import pytest

from memtoad.diary.undo import undo
from memtoad.diary.write.save import save
from memtoad.errors import MemtoadError
from tests.engine.diary.saving import REVERSAL
from tests.support import DECISIONS, SESSION, SMALL_DIARY

BATCH = {"note": "Goes.", "open_items": ["Too."], "decisions": [REVERSAL]}


def test_undo_takes_back_only_the_last_save(repo, project):
    save(project, {"lessons": [{"rule": "Stays."}], "note": "Stays."})
    before = repo.snapshot()
    save(project, BATCH)
    undo(project)
    assert repo.snapshot() == before


def test_a_save_is_undone_once(project):
    save(project, BATCH)
    undo(project)
    with pytest.raises(MemtoadError, match="no save to undo"):
        undo(project)


def test_a_save_of_nothing_new_does_not_count(repo, project):
    save(project, BATCH)
    save(project, BATCH)
    undo(project)
    assert repo.git("status", "--porcelain") == ""


def test_a_dry_run_only_shows_the_diff(repo, project):
    save(project, BATCH)
    before = repo.snapshot()
    assert "-3. Too." in undo(project, dry_run=True)
    assert repo.snapshot() == before


def test_a_file_that_the_save_made_is_removed(repo, project):
    (repo / SESSION).unlink()
    save(project, BATCH)
    undo(project)
    assert not (repo / SESSION).exists()


@pytest.mark.parametrize(
    ("name", "old", "new"), [(DECISIONS, "Redis", "Valkey"), (SESSION, "orders", "gifts")]
)
def test_later_edits_to_other_text_stay(repo, project, name, old, new):
    save(project, BATCH)
    repo.write(name, repo.read(name).replace(old, new))
    undo(project)
    assert repo.read(name) == SMALL_DIARY[name].replace(old, new)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [(DECISIONS, "Yen.", "Yen, and won."), (SESSION, "Goes.", "Wholly different words.")],
)
def test_undo_refuses_when_its_text_was_edited(repo, project, name, old, new):
    save(project, BATCH)
    repo.write(name, repo.read(name).replace(old, new))
    before = repo.snapshot()
    with pytest.raises(MemtoadError, match="was edited since"):
        undo(project)
    assert repo.snapshot() == before
