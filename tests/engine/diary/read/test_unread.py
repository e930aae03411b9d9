import pytest
from hypothesis import given

from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from tests.engine.strategies import file_text
from tests.support import DECISIONS, DIARY, LESSONS, SESSION, SMALL_DIARY, SOURCE

ENTRY = "## money-in-cents (March 2026)\n\nCents.\n"


def lines(name, text):
    return [finding.line for finding in unread_text(name, text)]


@pytest.mark.parametrize("heading", ["## Picture handling", "   ## Picture handling"])
def test_a_plain_or_indented_section_is_an_entry(heading):
    diary = Diary({DECISIONS: f"{ENTRY}\n{heading}\n\nResize at upload.\n"})
    assert diary.get("picture-handling").statement == "Resize at upload."


def test_a_plain_section_does_not_take_an_entrys_slug(repo):
    repo.write(DECISIONS, f"## Money in cents\n\nAn aside.\n\n{ENTRY}")
    repo.save(amend=[{"slug": "money-in-cents", "when": "pricing"}])
    shown = repo.data("show", "money-in-cents")
    assert (shown["statement"], shown["when"], repo.data("check")["errors"]) == (
        "Cents.",
        "pricing",
        [],
    )


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (LESSONS, "# Lessons\n\n- Pin the compiler.\n- Log in UTC.\n", [3]),
        (LESSONS, "# Lessons\n\nPin the compiler.\n", [3]),
        (LESSONS, f"# Lessons\n\nWhat we learned.\n\n### Pin it\n\nAlways.\n\n{ENTRY}", [5]),
        (LESSONS, f"| Rule | Why |\n|---|---|\n| a | b |\n\n{ENTRY}", [1]),
        (DECISIONS, f"{ENTRY}\n### one-database (May 2026)\n\nOne.\n", [5]),
        (DECISIONS, f"{ENTRY}\n##one-database (May 2026)\n\nOne.\n", [5]),
        (DECISIONS, f"{ENTRY}\n# Lessons Learned\n\n- Pin it.\n", [7]),
        (SESSION, "# S\n\n## Current State\n\nFine.\n\n## Current focus\n\nCoupons.\n", [7]),
        (SESSION, "## Open Items\n\nCoupons, in prose.\n", [1]),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_that_is_passed_over_is_found(name, text, expected, newline):
    assert lines(name, text.replace("\n", newline)) == expected


@pytest.mark.parametrize("name", DIARY)
def test_a_starter_and_a_tidy_file_are_read_whole(name):
    [starter] = SOURCE.glob(f"template/parts/{name.removeprefix('diary/')}.jinja")
    assert lines(name, starter.read_text()) == lines(name, SMALL_DIARY[name]) == []


def test_an_introduction_and_a_table_of_contents_are_no_loss():
    preamble = "---\nowner: us\n---\n# Decisions\n\nWhy things are so.\n\n- [Cents](#money)\n\n"
    assert lines(DECISIONS, preamble + ENTRY) == []


@pytest.mark.parametrize("command", ["check", "brief"])
def test_a_command_names_the_line(repo, command):
    for name in DIARY:
        repo.write(name, "")
    repo.write(LESSONS, "# Lessons\n\n- Pin the compiler.\n")
    assert f"{LESSONS}:3" in repo.run(command).stdout


@given(file_text)
def test_any_text_gets_lines_that_exist(text):
    for name in (SESSION, LESSONS):
        assert all(0 < line <= len(text) for line in lines(name, text))
