import shutil

import pytest

from tests.support import LESSONS, Repo
from tests.tools.inline_repo import InlineRepo
from tests.tools.snippet.dated_work import WORK, decided


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
def test_every_mode_reports_todays_work_after_a_commit(tmp_path, mode):
    repo = InlineRepo.with_diary(tmp_path / "shop", mode)
    repo.save(**WORK)
    repo.commit()
    data = repo.data("snippet")
    assert [note["text"] for note in data["notes"]] == [WORK["note"]]
    assert [entry["slug"] for entry in data["decisions"] + data["lessons"]] == ["queue", "jitter"]


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
def test_todays_work_is_not_yesterdays(tmp_path, mode):
    repo = InlineRepo.with_diary(tmp_path / "shop", mode)
    repo.save(**WORK)
    repo.commit()
    assert decided(repo, "--yesterday") == {}


def test_without_the_git_program_the_notes_are_still_summarised(repo, tmp_path):
    repo.save(**WORK)
    data = repo.as_subprocess().data("snippet", PATH=str(tmp_path))
    assert data["notes"][0]["text"] == WORK["note"]
    assert ["Cannot run git" in warning for warning in data["warnings"]] == [True]


def test_without_a_repository_the_notes_are_still_summarised(repo):
    repo.save(**WORK)
    shutil.rmtree(repo / ".git")
    data = repo.data("snippet")
    assert data["notes"][0]["text"] == WORK["note"]
    assert ["not in a git" in warning for warning in data["warnings"]] == [True]


def test_all_projects_names_each_source(repo, tmp_path):
    api = InlineRepo.with_diary(tmp_path / "api")
    api.save(note="Added paging.")
    repo.data("projects", "add", api.root)
    text = repo.run("snippet", "--all-projects").stdout
    assert "## api\n\n### Work done\n\n- Added paging.\n" in text
    assert "## shop\n\nNo work was recorded" in text


def test_other_projects_stay_out_unless_asked_for(repo, tmp_path):
    api = InlineRepo.with_diary(tmp_path / "api")
    repo.data("projects", "add", api.root)
    assert repo.data("snippet")["projects"] == ["shop"]


def test_a_moved_or_broken_project_is_only_a_warning(repo, tmp_path):
    moved = Repo.with_diary(tmp_path / "moved")
    broken = Repo.with_diary(tmp_path / "broken")
    for other in (moved, broken):
        repo.data("projects", "add", other.root)
    shutil.rmtree(moved.root)
    broken.write(LESSONS, b"\xff")
    done = repo.run("snippet", "--all-projects")
    assert (done.returncode, done.stderr.count("warning:")) == (0, 2)
