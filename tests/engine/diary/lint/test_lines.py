import pytest

from memtoad.diary.lint import lint
from memtoad.diary.store import Diary
from memtoad.text import markdown
from tests.engine.diary.saving import KEY
from tests.support import LESSONS

ENTRY = "# Lessons\n\n## be-kind (May 2026)\n\n**Why**: A.\n"


def findings(project, text):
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
    assert findings(project, text) == [(code, 6, "be-kind")]


@pytest.mark.parametrize("text", [f"{KEY}\n{ENTRY}", f"{ENTRY}\n## Arc\n\n{KEY}\n"])
def test_a_line_outside_every_entry_has_no_subject(project, text):
    [(_, _, subject)] = findings(project, text)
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
    assert findings(project, f"{ENTRY}{lines}\n") == []
