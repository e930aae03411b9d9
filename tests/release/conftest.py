"""These tests hold the working tree to what the latest release promised."""

import shutil

import pytest

from tests.support import SOURCE, TEMPLATE_PATHS, Repo

RELEASE = "d2db7a6"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A checkout of the release."""
    if Repo(SOURCE).call(["git", "cat-file", "-e", RELEASE]).returncode:
        pytest.skip(f"needs commit {RELEASE}; run `git fetch --unshallow`")
    folder = Repo(tmp_path_factory.mktemp("release"))
    Repo(SOURCE).sh(f"git archive {RELEASE} | tar -x -C '{folder.root}'")
    return folder.root


@pytest.fixture(scope="session")
def history(release, tmp_path_factory):
    """A template repository with two commits: the release, and then the working tree."""
    template = Repo(tmp_path_factory.mktemp("history"))
    template.git("init", "-q")
    for source in (release, SOURCE):
        template.git("rm", "-rq", "--ignore-unmatch", ".")
        for name in TEMPLATE_PATHS:
            if (source / name).is_dir():
                bytecode = shutil.ignore_patterns("__pycache__")
                shutil.copytree(source / name, template / name, ignore=bytecode)
            else:
                shutil.copy(source / name, template / name)
        template.commit()
    return template
