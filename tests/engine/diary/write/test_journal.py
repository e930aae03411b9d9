import itertools
import os
import signal

import pytest

from memtoad import files
from memtoad.diary import versions
from memtoad.diary.restore import undo
from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.errors import MemtoadError
from memtoad.project import Project
from tests.support import DIARY, LESSONS, SESSION, SMALL_DIARY, Repo

BATCH = {"lessons": [{"rule": "Batched lesson."}], "note": "Batched note."}


def project(repo):
    return Project.at(str(repo.root))


def texts(repo):
    return dict(Diary.read(project(repo)).texts)


def saved_parts(repo):
    return "".join(texts(repo).values()).count("Batched ")


def was_killed(action, is_last_step):
    """Run `action` in a process that gets SIGKILL before the step that `is_last_step` picks."""

    def deadly(step):
        def call(*args, **options):
            if is_last_step(*args):
                os.kill(os.getpid(), signal.SIGKILL)
            return step(*args, **options)

        return call

    if not (child := os.fork()):
        try:
            for name in ("replace", "link", "remove", "rmdir"):
                setattr(os, name, deadly(getattr(os, name)))
            action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def at_step(number):
    steps = itertools.count()
    return lambda *paths: next(steps) == number


def kill_between_the_files(repo):
    before_second = lambda *paths: paths[-1] == str(repo / SESSION)  # noqa: E731
    assert was_killed(lambda: save(project(repo), BATCH), before_second)
    assert "Batched" in repo.read(LESSONS)


def before_replacing(monkeypatch, path, action):
    """Run `action` once, after the last comparison and before the rename."""
    replace = os.replace
    actions = [action]

    def interrupted(source, target):
        if target == str(path) and actions:
            actions.pop()()
        replace(source, target)

    monkeypatch.setattr(os, "replace", interrupted)


def test_a_save_killed_at_any_step_is_whole_or_absent(repo):
    outcomes = set()
    for step in itertools.count():
        save(project(repo), {"note": "The good save."})
        if not was_killed(lambda: save(project(repo), BATCH), at_step(step)):
            break
        outcomes.add(parts := saved_parts(repo))
        assert len(os.listdir(repo / "diary")) == len(DIARY)
        undo(project(repo))
        assert ("The good save." in repo.read(SESSION), saved_parts(repo)) == (parts == 2, 0)
        repo.git("checkout", "diary")
    assert outcomes == {0, 2}


def test_a_recovery_can_be_killed_too(repo):
    for step in itertools.count():
        kill_between_the_files(repo)
        killed = was_killed(lambda: texts(repo), at_step(step))
        assert texts(repo) == SMALL_DIARY
        assert repo.git("status", "--porcelain") == ""
        if not killed:
            break


def test_a_hook_settles_a_killed_save(repo):
    kill_between_the_files(repo)
    repo.hook("UserPromptSubmit", prompt="Hello")
    assert repo.git("status", "--porcelain") == ""


def test_a_hand_edit_after_a_kill_stays(repo):
    kill_between_the_files(repo)
    repo.write(LESSONS, repo.read(LESSONS).replace("no zone", "no time zone"))
    assert texts(repo)[LESSONS] == SMALL_DIARY[LESSONS].replace("no zone", "no time zone")


@pytest.fixture
def other_branch(repo):
    repo.git("checkout", "-qb", "other")
    repo.write(LESSONS, SMALL_DIARY[LESSONS].replace("no zone", "another branch's text"))
    repo.commit()
    repo.git("checkout", "-q", "main")


def test_a_branch_checked_out_after_a_kill_is_left_alone(repo, other_branch):
    kill_between_the_files(repo)
    repo.git("checkout", "-qf", "other")
    texts(repo)
    assert repo.git("status", "--porcelain") == ""


def test_a_checkout_in_the_last_moment_is_not_overwritten(repo, other_branch, monkeypatch):
    before_replacing(monkeypatch, repo / LESSONS, lambda: repo.git("checkout", "-q", "other"))
    save(project(repo), BATCH)
    assert ("another branch's text" in repo.read(LESSONS), saved_parts(repo)) == (True, 2)


@pytest.mark.parametrize("edited", [SMALL_DIARY[LESSONS] + "By hand.\n", "# Lessons\n\nBy hand.\n"])
def test_an_edit_in_the_last_moment_is_kept(repo, monkeypatch, edited):
    before_replacing(monkeypatch, repo / LESSONS, lambda: repo.write(LESSONS, edited))
    save(project(repo), BATCH)
    assert (repo.read(LESSONS).count("By hand."), saved_parts(repo)) == (1, 2)


def refuse():
    raise PermissionError(13, "The file is open elsewhere")


def test_a_rename_that_fails_once_is_tried_again(repo, monkeypatch):
    before_replacing(monkeypatch, repo / SESSION, refuse)
    save(project(repo), BATCH)
    assert saved_parts(repo) == 2


def test_a_rename_that_keeps_failing_takes_the_save_back(repo, monkeypatch):
    monkeypatch.setattr(files, "_RENAME_PAUSES", ())
    before_replacing(monkeypatch, repo / SESSION, refuse)
    with pytest.raises(MemtoadError, match="open elsewhere"):
        save(project(repo), BATCH)
    assert repo.git("status", "--porcelain") == ""


def test_a_session_start_after_a_kill_keeps_no_half_of_the_save(tmp_path):
    private = Repo.with_diary(tmp_path / "shop", "private")
    before = private.read(LESSONS)
    kill_between_the_files(private)
    private.hook("SessionStart", source="startup")
    kept = versions.versions_of(project(private), LESSONS)
    assert [version.read().decode() for version in kept] == [before]
