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
        ("## be-kind\n\nA.\n", ("warning", "missing_why", "be-kind")),
        ("## one-database\n\n**Why**: A.\n", ("error", "duplicate_slug", "one-database")),
        (
            "## be-kind (superseded by be-brief)\n\nA.\n",
            ("warning", "dangling_reference", "be-kind"),
        ),
        ("## be-kind\n\n**Why**: " + "long " * 14_000, ("error", "too_large", "be-kind")),
    ],
    ids=["no why", "slug used twice", "unknown successor", "too large"],
)
def test_a_faulty_entry_is_the_subject_of_its_finding(project, lessons, finding):
    assert findings(project, lessons) == [finding]


@pytest.mark.parametrize(
    "lessons",
    [
        "## project-profile\n\nA.",
        "## be-kind (retired)\n\nA.",
        "## be-kind\n\nA.\n\n**Tags**: fact",
        DIGEST,
    ],
)
def test_some_entries_need_no_why(project, lessons):
    assert findings(project, lessons) == []


def test_two_reversals_of_one_decision_are_flagged(project):
    lessons = "".join(
        f"## {slug}\n\n**Why**: Reverses (→ one-database).\n" for slug in ("be-kind", "be-brief")
    )
    assert findings(project, lessons) == [("warning", "double_reversal", "be-brief")]


@pytest.mark.parametrize(
    ("heading", "count", "warnings"),
    [("D-{}", 2, 2), ("D-{}", 40, 1), ("D-{} — Use UTC", 2, 0), ("D-{} (retired)", 2, 0)],
)
def test_slugs_that_say_little_are_named_or_summed_up(project, heading, count, warnings):
    lessons = "".join(f"## {heading.format(n)}\n\nA.\n\n**Why**: B.\n\n" for n in range(count))
    assert [code for _, code, _ in findings(project, lessons)] == ["vague_slug"] * warnings
