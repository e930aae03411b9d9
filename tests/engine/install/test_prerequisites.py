import sys

import pytest

from memtoad import interpreter
from memtoad.install import prerequisites
from memtoad.project import Project


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on PATH. Its `python3` is the Store's stub."""
    (tmp_path / "python3").write_text("#!/bin/sh\necho 'Get it from the Store.' >&2\nexit 49\n")
    (tmp_path / "python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    interpreter.first_working.cache_clear()
    yield tmp_path
    interpreter.first_working.cache_clear()


def test_a_working_python3_needs_no_word():
    assert list(prerequisites.python_findings()) == []


def test_another_name_gets_a_note_on_hooks_and_skills(programs):
    (programs / "python").symlink_to(sys.executable)
    [finding] = prerequisites.python_findings()
    assert finding.level == "note"
    assert "the hooks and git use `python`" in finding.message


@pytest.mark.usefixtures("programs")
def test_no_python_at_all_is_an_error():
    [finding] = prerequisites.python_findings()
    assert finding.level == "error"
    assert "No Python works" in finding.message


def test_a_hook_suggests_the_python_that_launched_it(repo, monkeypatch):
    repo.write(".claude/memtoad/__main__.py", "")
    monkeypatch.setenv("MEMTOAD_PYTHON", "py -3")
    assert Project.at(repo.root).command == "py -3 .claude/memtoad"
