"""An install or an uninstall that is killed at any change to a file is finished by a second run."""

import itertools
import os
import shutil
import sys

import pytest

from tests.support import SESSION, SOURCE, Repo

# Runs a script, and dies just before the Nth file is renamed or deleted.
KILLER = """
import os, runpy, sys
left = int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove") and "cache" not in str(arguments[0]):
        left -= 1
        if left < 0:
            os._exit(137)
sys.addaudithook(count)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
STRIDE = int(os.environ.get("MEMTOAD_TEST_KILL_STRIDE", "9"))
INSTALLER = [SOURCE / "memtoad_tools/installer/copier_task.py", "copy", ".copier-answers.yml"]
PRIVATE = (SESSION, ".claude/settings.local.json")


def killed_copies(project, tmp_path, command):
    for step in itertools.count(2, STRIDE):
        root = shutil.copytree(project.root, tmp_path / str(step))
        copy = Repo(root, (sys.executable, root / ".claude/memtoad"))
        if copy.call([sys.executable, "-c", KILLER, step, *command]).returncode != 137:
            assert step > 2
            return
        yield copy


def exposed(project):
    """Return the private files that `git add -A` would take, half-written ones included."""
    visible = project.git("ls-files", "--others", "--exclude-standard").splitlines()
    return [name for name in visible if any(os.path.basename(word) in name for word in PRIVATE)]


@pytest.mark.parametrize("mode", ["hybrid", "private"])
def test_a_killed_install(project, copier_template, tmp_path, mode):
    project.copier("copy", "--skip-tasks", "-d", f"gitignore_mode={mode}", copier_template, ".")
    whole = Repo(shutil.copytree(project.root, tmp_path / "whole"))
    whole.call([sys.executable, *INSTALLER])
    for copy in killed_copies(project, tmp_path, INSTALLER):
        assert exposed(copy) == []
        assert copy.call([sys.executable, *INSTALLER]).returncode == 0
        assert copy.snapshot() == whole.snapshot()


@pytest.mark.parametrize("mode", ["hybrid", "private"])
def test_a_killed_uninstall(project, copier_template, tmp_path, mode):
    before = set(project.snapshot())
    project.copier("copy", "-d", f"gitignore_mode={mode}", copier_template, ".")
    project.data("note", "Mine alone.")
    project.commit()
    for copy in killed_copies(project, tmp_path, [SOURCE / "memtoad/__main__.py", "uninstall"]):
        assert exposed(copy) == []
        Repo(copy.root).run("uninstall")
        assert {name for name in copy.snapshot() if not name.startswith("diary/")} == before
        assert ("Mine alone." in copy.read(SESSION), exposed(copy)) == (True, [])
