"""Finding the memory that a project keeps by hand."""

import pytest

from memtoad.install import hand_kept
from memtoad.install.installer import InstallReport
from memtoad.project import USUAL_FILES


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("tasks/lessons.md", "tasks/lessons.md"),
        ("DECISIONS.md", "DECISIONS.md"),
        ("Docs/Lessons_Learned.MD", "Docs/Lessons_Learned.MD"),
        (".Jules/bolt.md", ".Jules/"),
        ("memory-bank/progress.md", "memory-bank/"),
        ("docs/solutions/build/slow.md", "docs/solutions/"),
        (".cursor/rules/web/style.mdc", ".cursor/rules/"),
    ],
)
def test_memory_is_found_in_any_letter_case(repo, name, found):
    repo.write(name, "- Keep money in cents.\n")
    assert hand_kept.find(str(repo.root)) == [found]


@pytest.mark.parametrize("name", ["src/lessons.md", "lessons.md/a.txt", ".claude/rules/a.txt"])
def test_a_lookalike_is_not_memory(repo, name):
    repo.write(name, "text\n")
    assert hand_kept.find(str(repo.root)) == []


def test_the_installer_gives_a_command_that_a_shell_can_run():
    report = InstallReport("Installed.", {}, [], "commit.", ["lessons learned.md", ".jules/"])
    assert "`memtoad import markdown 'lessons learned.md' .jules/`" in str(report)


def test_status_names_the_memory_until_the_diary_has_an_entry(repo):
    for name in USUAL_FILES:
        repo.write(name, "")
    repo.write("GOTCHAS.md", "- Keep money in cents.\n")
    assert repo.data("status")["hand_kept"] == ["GOTCHAS.md"]
    repo.data("add", "lesson", "Keep money in cents.")
    assert repo.data("status")["hand_kept"] == []
