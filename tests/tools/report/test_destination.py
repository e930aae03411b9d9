import os

import pytest

from tests.support import LESSONS


def test_by_default_the_work_tree_stays_as_it_is(repo):
    before = repo.snapshot()
    assert repo.data("report")["output"] == str(repo / ".git/memtoad/report.html")
    assert repo.snapshot() == before


def test_output_starts_at_the_current_folder_and_gets_its_folders(repo):
    repo.data("report", "--output", "site/memory.html", cwd="src")
    assert repo.read("src/site/memory.html").startswith("<!doctype html>")


@pytest.mark.parametrize(
    "output",
    [
        "",
        "-",
        "src",
        "new/",
        "README.md/a",
        os.devnull,
        LESSONS,
        "Diary/LESSONS_learned.md",
        "link.html",
    ],
)
def test_a_bad_output_is_refused_and_nothing_changes(repo, output):
    (repo / "link.html").symlink_to(LESSONS)
    before = repo.snapshot()
    assert "Give --output a file" in repo.error("report", "--output", output, code=2)["message"]
    assert repo.snapshot() == before
