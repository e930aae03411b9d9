import pytest

from memtoad.project import Project
from tests.support import SMALL_DIARY, Repo


@pytest.fixture
def shop(tmp_path):
    """The small diary without git, for tests that call the engine in this process."""
    folder = Repo(tmp_path / "shop")
    for name, text in SMALL_DIARY.items():
        folder.write(name, text)
    return folder


@pytest.fixture
def project(shop):
    return Project.at(str(shop.root))


@pytest.fixture
def learn(shop):
    """Add a lesson below the others."""

    def add(slug, body, labels="May 2026"):
        shop.append("diary/lessons_learned.md", f"\n## {slug} ({labels})\n\n{body}\n")

    return add
