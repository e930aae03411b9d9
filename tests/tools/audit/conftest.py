import pytest

from tests.tools.inline_repo import InlineRepo


@pytest.fixture
def repo(repo):
    return InlineRepo(repo.root)
