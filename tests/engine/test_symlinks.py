import os

import pytest

from memtoad import symlinks
from memtoad.errors import MemtoadError
from memtoad.project import Project
from tests.support import LESSONS, SESSION, SMALL_DIARY


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "lessons_learned.md").write_text(SMALL_DIARY[LESSONS])
    return tmp_path


def is_followed(repo):
    project = Project.at(str(repo.root))
    try:
        symlinks.require_followable(project, project.path(LESSONS))
    except MemtoadError:
        return False
    return True


LEAVING = {
    "the file": f"ln -sf $OUT/lessons_learned.md {LESSONS}",
    "its folder": "rm -r diary && ln -s $OUT diary",
    "a chain": f"ln -s $OUT hop && ln -sf ../hop/lessons_learned.md {LESSONS}",
    "a missing file": f"ln -sf $OUT/new.md {LESSONS}",
    "git's folder": f"ln -sf ../.git/config {LESSONS}",
}


@pytest.mark.parametrize("script", LEAVING.values(), ids=LEAVING)
def test_a_link_that_leaves_is_followed_until_git_tracks_it(repo, outside, script):
    repo.git("rm", "-rq", "--cached", "diary")
    repo.sh(script, OUT=str(outside))
    assert is_followed(repo)
    repo.commit()
    assert not is_followed(repo)


def test_a_tracked_link_inside_the_clone_is_followed(repo):
    repo.sh("mv diary notes && ln -s notes diary")
    repo.commit()
    assert is_followed(repo)


@pytest.mark.parametrize("command", [["brief"], ["list"], ["note", "x"], ["doctor", "--fix"]])
def test_commands_refuse_a_tracked_link_that_leaves(repo, outside, command):
    repo.sh(LEAVING["the file"], OUT=str(outside))
    repo.commit()
    assert repo.error(*command)["code"] == "outside_project"


def test_a_starter_is_not_read_through_a_tracked_link(repo, outside):
    repo.sh(f"rm {SESSION} && ln -s {outside} .claude/memtoad/rendered")
    repo.commit()
    assert repo.error("note", "x")["code"] == "outside_project"


def test_a_save_goes_through_the_users_own_link(repo, outside):
    repo.git("rm", "-q", "--cached", LESSONS)
    repo.sh(LEAVING["the file"], OUT=str(outside))
    repo.save(lessons=[{"rule": "Keep links."}])
    assert "Keep links." in (outside / "lessons_learned.md").read_text()
    assert os.listdir(outside) == ["lessons_learned.md"]


@pytest.mark.parametrize(
    ("target", "followed"), [("notes.md", True), ("ignored.md", False), ("hook.sh", False)]
)
def test_a_tracked_link_leads_only_to_tracked_markdown(repo, target, followed):
    repo.sh(f"echo ignored.md >> .gitignore && mv {LESSONS} {target}")
    repo.sh(f"ln -s ../{target} {LESSONS}")
    repo.commit()
    assert is_followed(repo) == followed
