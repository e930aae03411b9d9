import pytest

from memtoad.diary.lint import lint
from memtoad.diary.store import Diary
from memtoad.text import markdown
from tests.engine.diary.saving import DIGEST, KEY
from tests.support import DECISIONS, LESSONS, SMALL_DIARY

ENTRY = "# Lessons\n\n## be-kind (May 2026)\n\n**Why**: A.\n"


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


def line_findings(project, text):
    return [
        (finding.code, finding.line, finding.subject)
        for finding in lint(project, Diary({LESSONS: text}))
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("<<<<<<< ours", "conflict_marker"),
        (KEY, "secret"),
        ("See (→ nothing-here).", "dangling_reference"),
        ("```", "unclosed_fence"),
        ("Fixed in commit 3fa9c1d.", "commit_hash"),
        ("Files changed:", "change_list"),
    ],
)
def test_a_faulty_line_is_found_with_its_number_and_its_entry(project, line, code, newline):
    text = f"{ENTRY}{line}\n".replace("\n", newline)
    assert line_findings(project, text) == [(code, 6, "be-kind")]


@pytest.mark.parametrize("text", [f"{KEY}\n{ENTRY}", f"{ENTRY}\n## Arc\n\n{KEY}\n"])
def test_a_line_outside_every_entry_has_no_subject(project, text):
    [(_, _, subject)] = line_findings(project, text)
    assert subject == ""


@pytest.mark.parametrize(
    "lines",
    [
        "```\n<<<<<<< a\n(→ no-such-entry)\n>>>>>>> b\n```",
        f"{KEY} {markdown.ALLOW_SECRET}",
        "The commit defaced it.",
    ],
)
def test_quotations_and_look_alikes_are_fine(project, lines):
    assert line_findings(project, f"{ENTRY}{lines}\n") == []


def dead(project, *paths):
    entries = [f"## a-{number}\n\n**Why**: See `{path}`.\n" for number, path in enumerate(paths)]
    found = lint(project, Diary({LESSONS: "".join(entries)}))
    return [finding.subject for finding in found if finding.code == "dead_path"]


def test_only_the_entry_with_a_missing_file_is_named(project):
    assert dead(project, "src/app.py", "src/gone.py", "origin/main") == ["a-1"]


def test_the_tail_of_a_path_counts(repo, project):
    repo.write("src/billing/tax.py", "")
    repo.commit()
    assert dead(project, "billing/tax.py", "ling/tax.py") == ["a-1"]


def test_many_entries_about_another_repository_make_one_finding(project):
    assert dead(project, *["other/file.py"] * 6) == ["a-0"]


def test_a_path_that_the_entry_calls_removed_is_not_dead(project):
    assert dead(project, "src/a.py` and `src/b.py", "src/a.py`, which was removed for `x") == [
        "a-0"
    ]
