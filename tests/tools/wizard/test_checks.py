import shutil
import sys

from tests.support import SOURCE, Repo


def test_git_and_a_repository_are_needed(project, memtoad):
    assert memtoad("update", code=1)["code"] == "not_installed"
    installed = Repo(project.root, (sys.executable, "-m", "memtoad_tools"))
    assert installed.error("init", PATH="", PYTHONPATH=str(SOURCE))["code"] == "no_git"
    shutil.rmtree(project / ".git")
    assert "git init" in memtoad("init", "--defaults", code=1)["message"]
