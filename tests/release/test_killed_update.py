"""An update from a release that is killed part of the way is finished by running it again."""

import shutil
import subprocess
import sys

import pytest

from tests.release.conftest import RELEASES
from tests.support import SESSION, Repo

SKILL = ".claude/skills/committer/SKILL.md"
# Runs Copier, and dies just before it writes the Nth file of the project.
KILLER = """
import os, runpy, sys
left, root = int(sys.argv.pop(1)), os.getcwd()
def count(event, arguments):
    global left
    if event == "open" and "w" in str(arguments[1]):
        left -= os.path.abspath(str(arguments[0])).startswith(root + os.sep)
        if left < 0:
            os._exit(137)
sys.addaudithook(count)
runpy.run_module("copier", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("release", "mode", "program", "writes"),
    [(RELEASES["1.0.0"], "private", "copier", 20), (RELEASES["1.1.0"], "hybrid", "memtoad", 12)],
    indirect=["release"],
    scope="session",
)
def test_a_killed_update_keeps_each_edit(history, tmp_path, mode, program, writes):
    root = tmp_path / "shop"
    project = Repo.create(root, program=(sys.executable, root / ".claude/memtoad"))
    project.copier("copy", "-r", "HEAD^", "-d", f"gitignore_mode={mode}", history.root, ".")
    project.append(SKILL, "\nName the ticket.\n")
    project.commit()

    killer = [sys.executable, "-c", KILLER, str(writes), "update", "--trust", "--defaults"]
    assert subprocess.run(killer, cwd=root, capture_output=True, check=False).returncode == 137
    assert project.is_ignored(SESSION)
    if program == "copier":
        assert project.git("status", "--porcelain") == ""
        project.copier("update")
    else:
        Repo(root, [shutil.which("memtoad")]).data("update")
    assert project.read(SKILL) == history.read(SKILL[len(".claude/") :]) + "\nName the ticket.\n"
    assert "kept_skills: []" in project.read(".copier-answers.yml")
    assert [path.name for path in (project / ".claude").rglob("*.py")] == ["__main__.py"]
    assert project.data("doctor")["ok"]
