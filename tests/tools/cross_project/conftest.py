import pytest

from tests.support import LESSONS
from tests.tools.cross_project.diaries import WEBHOOKS
from tests.tools.inline_repo import InlineRepo


@pytest.fixture
def repo(repo):
    return InlineRepo(repo.root)


@pytest.fixture
def blog(repo, tmp_path):
    made = InlineRepo(tmp_path / "blog")
    made.write(LESSONS, WEBHOOKS)
    return made


@pytest.fixture
def registry(home):
    return home / ".config" / "memtoad" / "projects.json"
