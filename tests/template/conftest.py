import shutil
import sys

import pytest

from tests.support import SOURCE, TEMPLATE_PATHS, Repo


@pytest.fixture(scope="session")
def copier_template_paths():
    """Without this list, pytest-copier commits to the real repository from a linked worktree."""
    return TEMPLATE_PATHS


@pytest.fixture(scope="session")
def copier_template_root():
    return SOURCE


@pytest.fixture
def project(tmp_path):
    """An existing repository without Memtoad. Commands run the copy that gets installed in it."""
    root = tmp_path / "shop"
    return Repo.create(root, program=(sys.executable, root / ".claude/memtoad"))


@pytest.fixture
def template(tmp_path, copier_template):
    """A template without tags, which a test may change and commit."""
    shutil.copytree(copier_template, tmp_path / "template", ignore=shutil.ignore_patterns(".git"))
    source = Repo(tmp_path / "template")
    source.git("init", "-q")
    source.commit()
    return source
