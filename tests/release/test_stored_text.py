"""The versions and the last undo that a release stored still open."""

import os
import sys

import pytest

from tests.support import LESSONS, SESSION, SMALL_DIARY, Repo


@pytest.fixture
def upgraded(release, tmp_path):
    """A clone in which the release made the last save."""
    repo = Repo.with_diary(tmp_path / "shop", "hybrid")
    old = Repo(repo.root, (sys.executable, str(release / "memtoad")))
    old.save(note="Ask zebrafinch.", lessons=[{"rule": "Rinse the sensor first."}])
    old.data("search", "sensor")
    return repo


def test_the_last_save_can_be_undone(upgraded):
    upgraded.data("undo", CODEX_THREAD_ID="any")
    assert [upgraded.read(name) for name in (SESSION, LESSONS)] == [
        SMALL_DIARY[SESSION],
        SMALL_DIARY[LESSONS],
    ]
    assert upgraded.error("undo")["code"] == "nothing_to_undo"


def test_a_cleaned_file_comes_back_and_the_next_save_is_the_one_undone(upgraded):
    upgraded.git("clean", "-xdf")
    upgraded.data("note", "Goes.")
    upgraded.data("undo")
    assert "zebrafinch" in upgraded.read(SESSION)
    assert "Goes." not in upgraded.read(SESSION)


def test_a_purge_finds_the_releases_copies(upgraded, tmp_path):
    upgraded.write(SESSION, SMALL_DIARY[SESSION])
    upgraded.data("restore", "--purge")
    assert upgraded.call(["grep", "-rla", "zebrafinch", tmp_path, os.environ["HOME"]]).stdout == ""
