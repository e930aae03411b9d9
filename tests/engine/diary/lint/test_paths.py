from memtoad.diary.lint import lint
from memtoad.diary.store import Diary
from tests.support import LESSONS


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
