import os

import pytest

from tests.support import LESSONS

COMMANDS = [["brief"], ["status"], ["note", "x"], ["doctor", "--fix"]]


@pytest.mark.parametrize("kept", [["src"], ["src", ".claude"]], ids=" ".join)
@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_diary_outside_a_sparse_checkout_is_refused(repo, kept, command):
    repo.git("sparse-checkout", "set", *kept)
    assert "git sparse-checkout add diary" in repo.error(*command)["message"]
    assert not (repo / "diary").exists()


def test_a_sparse_checkout_with_the_diary_works(repo):
    repo.git("sparse-checkout", "set", "diary", ".claude")
    assert repo.save(note="Narrow.")["added"]


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: os.symlink(os.devnull, path)])
def test_only_a_regular_file_is_read(repo, make):
    repo.git("rm", "-q", LESSONS)
    make(repo / LESSONS)
    assert "not a regular file" in repo.error("brief")["message"]


def test_a_hook_says_once_that_a_file_is_a_pipe(repo):
    repo.git("rm", "-q", LESSONS)
    os.mkfifo(repo / LESSONS)
    assert "not a regular file" in repo.hook("UserPromptSubmit", prompt="a")["systemMessage"]
    assert repo.hook("UserPromptSubmit", prompt="a") is None
