import pytest

from memtoad.diary.lint import lint
from memtoad.diary.store import Diary
from tests.engine.diary.saving import DIGEST
from tests.support import DECISIONS, LESSONS, SMALL_DIARY


def findings(project, lessons):
    found = lint(project, Diary({DECISIONS: SMALL_DIARY[DECISIONS], LESSONS: lessons}))
    return [(finding.level, finding.code, finding.subject) for finding in found]


@pytest.mark.parametrize(
    ("lessons", "finding"),
    [
        ("## a-b\n\nA.\n", ("warning", "missing_why", "a-b")),
        ("## one-database\n\n**Why**: A.\n", ("error", "duplicate_slug", "one-database")),
        ("## a-b (superseded by c-d)\n\nA.\n", ("warning", "dangling_reference", "a-b")),
        ("## a-b\n\n**Why**: " + "long " * 14_000, ("error", "too_large", "a-b")),
    ],
    ids=["no why", "slug used twice", "unknown successor", "too large"],
)
def test_a_faulty_entry_is_the_subject_of_its_finding(project, lessons, finding):
    assert findings(project, lessons) == [finding]


@pytest.mark.parametrize(
    "lessons",
    [
        "## project-profile\n\nA.",
        "## a-b (retired)\n\nA.",
        "## a-b\n\nA.\n\n**Tags**: fact",
        DIGEST,
    ],
)
def test_some_entries_need_no_why(project, lessons):
    assert findings(project, lessons) == []


def test_two_reversals_of_one_decision_are_flagged(project):
    lessons = "".join(
        f"## {slug}\n\n**Why**: Reverses (→ one-database).\n" for slug in ("a-b", "c-d")
    )
    assert findings(project, lessons) == [("warning", "double_reversal", "c-d")]
