from pathlib import Path

import pytest

from memtoad.hosts.claude_folders import project_folder
from tests.support import Repo
from tests.tools.inline_repo import InlineRepo
from tests.tools.native.samples import (
    ARCHIVE,
    HUB,
    INDEX,
    Folder,
)


@pytest.fixture
def repo(repo):
    return InlineRepo(repo.root)


@pytest.fixture
def memory(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)  # no diary and no repository
    folder = Folder(tmp_path / "memory", capsys)
    for name, text in {"MEMORY.md": INDEX, "hub-db.md": HUB, "MEMORY-archive.md": ARCHIVE}.items():
        folder.write(name, text)
    for name in ("oauth", "db-pool", "db-locks", "old-cart"):
        folder.note(name)
    return folder


@pytest.fixture
def mirror(repo):
    return Repo(Path(project_folder(str(repo.root)), "memory"))
