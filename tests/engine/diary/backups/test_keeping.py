import os

import pytest

from memtoad import files
from memtoad.diary.backups import keeping, pruning, versions
from memtoad.diary.write.save import save
from memtoad.git import Git
from memtoad.project import Project
from tests.support import LESSONS, SESSION, Repo


@pytest.fixture
def hybrid(tmp_path):
    return Repo.with_diary(tmp_path / "shop", "hybrid")


def project(repo):
    return Project.at(str(repo.root))


def kept(repo, name):
    return [version.read().decode() for version in versions.versions_of(project(repo), name)]


def test_a_save_keeps_the_text_before_it_and_after_it(hybrid):
    before = hybrid.read(SESSION)
    hybrid.data("note", "Coupons wait for finance.")
    assert kept(hybrid, SESSION) == [before, hybrid.read(SESSION)]


def test_a_file_that_the_users_own_rule_ignores_is_kept(repo):
    repo.sh(f"git rm -q --cached {LESSONS} && echo {LESSONS} >> .git/info/exclude")
    keeping.catch_up(project(repo))
    assert (kept(repo, LESSONS), kept(repo, SESSION)) == ([repo.read(LESSONS)], [])


def test_an_unchanged_diary_is_not_read_and_runs_no_git(hybrid, monkeypatch):
    keeping.catch_up(project(hybrid))
    read = []
    read_bytes = files.read_bytes
    monkeypatch.setattr(files, "read_bytes", lambda path: read.append(path) or read_bytes(path))
    monkeypatch.delattr(Git, "call")
    keeping.catch_up(project(hybrid))
    assert [path for path in read if path.endswith(".md")] == []


def test_touching_a_file_makes_no_second_version(hybrid):
    keeping.catch_up(project(hybrid))
    os.utime(hybrid / SESSION, (0, 0))
    keeping.catch_up(project(hybrid))
    assert len(kept(hybrid, SESSION)) == 1


def test_a_file_is_kept_once_git_stops_tracking_it(hybrid):
    hybrid.git("add", "-f", SESSION)
    keeping.catch_up(project(hybrid))
    assert kept(hybrid, SESSION) == []
    hybrid.git("rm", "--cached", SESSION)
    keeping.catch_up(project(hybrid))
    assert kept(hybrid, SESSION) == [hybrid.read(SESSION)]


def test_saves_prune_the_versions(hybrid, monkeypatch):
    monkeypatch.setattr(pruning, "MOST_VERSIONS", 3)
    for number in range(5):
        save(project(hybrid), {"notes": [{"text": f"Looked at shelf {number}."}]})
    assert len(kept(hybrid, SESSION)) == 3
