import pytest

from tests.tools.importers.driver import ImportingRepo


@pytest.fixture
def repo(repo):
    return ImportingRepo(repo.root)
