import sys

import pytest

from memtoad.install.doctor import mend
from memtoad.project import Project
from tests.support import Repo
from tests.template.source import copy_template


@pytest.fixture(scope="session")
def origin(tmp_path_factory):
    """A project that installed Memtoad, with the git hook, and committed it."""
    folder = tmp_path_factory.mktemp("origin")
    template = Repo.create(copy_template(folder / "template"))
    theirs = {
        "CLAUDE.md": "# Shop\n\nOur rules.\n",
        ".claude/settings.json": '{\n    "model": "x"\n}\n',
    }
    project = Repo.create(folder / "shop", theirs)
    project.copier("copy", template.root, ".", "-d", "git_hook=true")
    project.commit("Add Memtoad")
    return project


@pytest.fixture
def clone(origin, tmp_path):
    """A teammate's fresh clone. Commands run the engine that is in it."""
    root = tmp_path / "clone"
    origin.git("clone", "-q", ".", root)
    return Repo(root, (sys.executable, root / ".claude/memtoad"))


@pytest.fixture
def ready(clone):
    """That clone, set up as by `doctor --fix`."""
    mend(Project.at(str(clone.root)))
    return clone
