import pytest

from tests.tools.inline_repo import InlineRepo


@pytest.fixture
def repo(repo):
    """The repository with the small diary, on a branch that starts at `main`."""
    repo.git("switch", "-qc", "work")
    return InlineRepo(repo.root)
