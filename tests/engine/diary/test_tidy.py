import pytest

from memtoad.diary.tidy import pairs
from tests.engine.diary.saving import REVERSAL, saved
from tests.support import SESSION


def test_a_diary_without_reversals_has_no_pairs(project):
    assert pairs(project, saved().diary) == []


def test_lessons_are_never_paired(project):
    result = saved(lessons=[{"rule": "Use zones.", "reverses": "no-naive-datetimes"}])
    assert pairs(project, result.diary) == []


def test_the_preview_is_what_a_fold_writes(project):
    result = saved(decisions=[REVERSAL])
    [pair] = pairs(project, result.diary)
    folded = saved(result.texts, fold=[{"slug": pair.old.slug, "into": pair.new.slug}])
    assert pair.published()["after"] == folded.diary.get("money-as-decimal").text


@pytest.mark.parametrize(
    ("line", "users"), [("# see Money-In-Cents.", ["src/app.py"]), ("# money-in-cents-too", [])]
)
def test_a_file_that_uses_the_whole_slug_relies_on_it(repo, project, line, users):
    repo.write("src/app.py", f"{line}\n{line}\n")
    [pair] = pairs(project, saved(decisions=[REVERSAL]).diary)
    assert pair.users == users


def test_entries_and_notes_that_cite_the_slug_rely_on_it(project):
    citation = "See (→ money-in-cents)."
    result = saved(decisions=[REVERSAL], lessons=[{"slug": "a", "rule": citation}], note=citation)
    [pair] = pairs(project, result.diary)
    assert pair.reason == f"it is relied on by a, {SESSION}"
