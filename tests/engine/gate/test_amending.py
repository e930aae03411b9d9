"""A person's amend, judged by the git hook."""

import sys

import pytest

from tests.support import SOURCE


@pytest.mark.parametrize(("change", "code"), [("true", 0), ("echo y >> src/app.py", 1)])
def test_an_amend_answers_only_for_what_it_brings_in(repo, change, code):
    repo.sh("echo x >> src/app.py && git commit -qam Bare")
    hook = f"#!/bin/sh\nexec '{sys.executable}' '{SOURCE}/memtoad' check --staged\n"
    repo.write(".git/hooks/pre-commit", hook).chmod(0o755)
    amend = repo.call(["bash", "-c", f"{change}; git commit -a --amend -m Reworded"])
    assert amend.returncode == code
