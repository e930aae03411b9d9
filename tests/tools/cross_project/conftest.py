import pytest

from tests.support import LESSONS, Repo
from tests.tools.cross_project.diaries import WEBHOOKS


@pytest.fixture
def blog(repo, tmp_path):
    made = Repo(tmp_path / "blog", repo.program)
    made.write(LESSONS, WEBHOOKS)
    return made


@pytest.fixture
def registry(home):
    return home / ".config" / "memtoad" / "projects.json"
