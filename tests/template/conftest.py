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
def project(tmp_path, shared_engines):
    """An existing repository without Memtoad. Commands run the copy that gets installed in it."""
    root = tmp_path / "shop"
    return Repo.create(root, program=(sys.executable, root / ".claude/memtoad"))


@pytest.fixture(scope="session")
def _first_install(copier_template, tmp_path_factory):
    shop = Repo.create(tmp_path_factory.mktemp("installed") / "shop")
    shop.copier("copy", copier_template, ".")
    shop.commit()
    return shop


@pytest.fixture
def installed(_first_install, tmp_path, shared_engines):
    """That repository, once it has installed Memtoad with the default answers and committed it."""
    root = shutil.copytree(_first_install.root, tmp_path / "shop")
    return Repo(root, (sys.executable, root / ".claude/memtoad"))


@pytest.fixture
def template(tmp_path, copier_template):
    """A template without tags, which a test may change and commit."""
    source = Repo(tmp_path / "template")
    Repo(tmp_path).git("clone", "-q", "--no-tags", copier_template, source.root)
    source.git("remote", "remove", "origin")
    return source
