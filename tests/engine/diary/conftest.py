import pytest

from memtoad.project import current_project


@pytest.fixture
def project(repo, monkeypatch):
    """The small repository, as the engine sees it."""
    monkeypatch.chdir(repo.root)
    return current_project()
