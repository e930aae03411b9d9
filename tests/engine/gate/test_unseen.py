import os

import pytest

from memtoad import fragments
from memtoad.gate.unseen import unseen_files, unseen_updates
from tests.engine.gate.agent import project
from tests.support import DIARY, LESSONS, SESSION, Repo


@pytest.fixture
def hybrid(tmp_path):
    return Repo.with_diary(tmp_path, "hybrid")


@pytest.mark.parametrize(("written", "found"), [(99, []), (100, [SESSION]), (201, [])])
def test_an_update_lies_between_the_two_times(hybrid, written, found):
    for name in DIARY:
        os.utime(hybrid / name, (written, written))
    assert unseen_updates(project(hybrid), 100, 200) == found


def test_a_starter_is_no_update(hybrid):
    hybrid.write(
        fragments.FILE, f"=== session_context.md\n{hybrid.read(SESSION)}".replace("\n", "\r\n")
    )
    assert unseen_updates(project(hybrid), 0) == []


def test_a_long_file_is_no_starter(hybrid):
    hybrid.append(SESSION, "word " * 1000)
    assert unseen_updates(project(hybrid), 0) == [SESSION]


def test_a_file_behind_a_symlink_is_unseen(hybrid):
    hybrid.sh(f"mv {LESSONS} elsewhere.md; ln -s ../elsewhere.md {LESSONS}")
    assert unseen_files(project(hybrid), DIARY) == [LESSONS, SESSION]
