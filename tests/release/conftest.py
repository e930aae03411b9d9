"""These tests hold the working tree to what the releases promised."""

import shutil

import pytest

from tests.support import SOURCE, TEMPLATE_PATHS, Repo

RELEASES = {"1.0.0": "d2db7a6", "1.1.0": "66989c3"}


@pytest.fixture(scope="session", params=RELEASES.values(), ids=RELEASES)
def release(request, tmp_path_factory):
    """A checkout of a release."""
    if Repo(SOURCE).call(["git", "cat-file", "-e", request.param]).returncode:
        pytest.skip(f"needs commit {request.param}; run `git fetch --unshallow`")
    folder = Repo(tmp_path_factory.mktemp("release"))
    Repo(SOURCE).sh(f"git archive {request.param} | tar -x -C '{folder.root}'")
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
            elif source == SOURCE or "/" not in name:  # the releases' installer is in the engine
                shutil.copy(source / name, template / name)
        template.commit()
    return template
