import os

import pytest

from memtoad import files
from memtoad.guards import in_force
from memtoad.project import LESSONS, Project

PLAIN = "## use-docker (May 2026)\n\n**Rule**: Generate the client in Docker.\n"
GUARDED = f"{PLAIN}\n**Forbid command**: `make client`\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Project.at(str(tmp_path / "shop"))


def patterns(project):
    return [guard["pattern"] for guard in in_force.on_commands(project)]


def write_lessons(project, text):
    files.write_all({project.path(LESSONS): text}, durable=False)


@pytest.mark.parametrize(("before", "after"), [(PLAIN, GUARDED), (GUARDED, PLAIN)])
def test_the_answer_follows_the_diary(project, before, after):
    write_lessons(project, before)
    patterns(project)
    write_lessons(project, after)
    assert patterns(project) == (["make client"] if after == GUARDED else [])


@pytest.mark.parametrize("text", [PLAIN, GUARDED])
def test_an_unchanged_diary_is_not_read_again(project, monkeypatch, text):
    write_lessons(project, text)
    os.utime(project.path(LESSONS), (0, 0))  # a coarse clock makes a recent file look changed
    before = patterns(project)
    monkeypatch.setattr("memtoad.guards.in_force._read_command_guards", pytest.fail)
    assert patterns(project) == before


def test_a_guard_is_found_without_a_cache(project, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    write_lessons(project, GUARDED)
    assert patterns(project) == ["make client"]


def test_a_guard_on_lines_ends_when_it_is_retired(repo):
    project = Project.at(str(repo.root))
    [guard] = in_force.on_lines(project)
    repo.data("retire", guard["slug"])
    assert in_force.on_lines(project) == []
