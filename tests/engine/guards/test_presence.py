import os

import pytest

from memtoad import files
from memtoad.guards.presence import may_guard_commands
from memtoad.project import LESSONS, Project

PLAIN = "## use-docker (May 2026)\n\n**Rule**: Generate the client in Docker.\n"
GUARDED = f"{PLAIN}\n**Forbid command**: `make client`\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Project.at(str(tmp_path / "shop"))


def write_lessons(project, text):
    files.write_all({project.path(LESSONS): text}, durable=False)


@pytest.mark.parametrize(("before", "after"), [(PLAIN, GUARDED), (GUARDED, PLAIN)])
def test_the_answer_follows_the_diary(project, before, after):
    write_lessons(project, before)
    may_guard_commands(project)
    write_lessons(project, after)
    assert may_guard_commands(project) == (after == GUARDED)


@pytest.mark.parametrize("text", [PLAIN, GUARDED])
def test_an_unchanged_diary_is_not_read_again(project, monkeypatch, text):
    write_lessons(project, text)
    os.utime(project.path(LESSONS), (0, 0))  # a coarse clock makes a recent file look changed
    may_guard_commands(project)
    monkeypatch.setattr("memtoad.guards.presence._has_label", pytest.fail)
    assert may_guard_commands(project) == (text == GUARDED)


def test_a_guard_is_found_without_a_cache(project, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    write_lessons(project, GUARDED)
    assert may_guard_commands(project)
