import os
import sys

import pytest

from tests.support import SOURCE, Repo


@pytest.fixture
def repo(tmp_path_factory, monkeypatch):
    """A repository with the small diary, whose commands run the installed `memtoad`."""
    monkeypatch.setenv("PYTHONPATH", str(SOURCE), prepend=os.pathsep)
    made = Repo.with_diary(tmp_path_factory.mktemp("work") / "shop")
    return Repo(made.root, (sys.executable, "-m", "memtoad_tools"))
