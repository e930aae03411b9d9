import os
import shutil
import sys
from pathlib import Path

import pytest

from memtoad import files
from memtoad.guards import in_force
from memtoad.project import Project
from tests.support import LESSONS, SOURCE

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
    patterns(project)  # the first call may add bytecode to the engine's folders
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


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [('"value"', '"valuz"'), ('"pattern"', '"patterm"'), ("make client", "make clienx")],
)
def test_a_damaged_cache_is_filled_again(project, sound, damaged):
    write_lessons(project, GUARDED)
    patterns(project)
    record = Path(project.derived_path("command-guards.json"))
    record.write_text(record.read_text().replace(sound, damaged))
    assert patterns(project) == ["make client"]


def test_a_pull_that_changes_how_guards_are_read_ends_the_cache(repo):
    repo.append(LESSONS, f"\n{GUARDED}")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(SOURCE / "memtoad", repo / "memtoad", ignore=ignore)
    program = (
        "from memtoad.guards.in_force import *; print(on_commands(Project.at('.'))[0]['pattern'])"
    )
    argv = [sys.executable, "-SB", "-c", program]
    assert repo.call(argv).stdout == "make client\n"
    reader = "memtoad/diary/read/entries.py"
    changed = repo.read(reader).replace('parts.pattern("forbid command")', '"another"')
    (repo / reader).unlink()  # as git does
    repo.write(reader, changed)
    assert repo.call(argv).stdout == "another\n"


def test_an_unreadable_diary_with_a_command_guard_leaves_the_gate_at_work(repo):
    repo.write(LESSONS, GUARDED.encode() + b"caf\xe9\n")
    repo.append("src/app.py", "x = 1\n")
    assert repo.gate("git commit -m x src") == "deny"


def test_an_unreadable_diary_is_reported_after_the_command(repo):
    repo.write(LESSONS, GUARDED.encode() + b"caf\xe9\n")
    reply = repo.hook("PostToolUse", tool_input={"command": "make client"})
    assert LESSONS in reply["systemMessage"]
