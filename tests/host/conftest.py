"""These tests run the real clients against a scripted model."""

import os
from pathlib import Path

import pytest

from tests.template.conftest import copier_template_paths, copier_template_root, project

__all__ = ["copier_template_paths", "copier_template_root", "project"]


@pytest.fixture(scope="session")
def client():
    path = os.environ.get("MEMTOAD_TEST_CLIENT")
    if not path:
        pytest.skip("set MEMTOAD_TEST_CLIENT to a private copy of Claude Code, as .ci/run does")
    return Path(path)


@pytest.fixture(scope="session")
def client_of():
    """Return a function that finds another host's client by the host's name."""

    def find(host):
        variable = f"MEMTOAD_TEST_{host.upper()}"
        if not os.environ.get(variable):
            pytest.skip(f"set {variable} to a private copy of that client, as .ci/run does")
        return Path(os.environ[variable])

    return find
