import os
import time

import pytest

from memtoad.events import ending
from tests.engine.gate.agent import CODE, event
from tests.support import SESSION, Repo


@pytest.fixture
def repo(tmp_path):
    """Its diary was last written two hours ago."""
    return Repo.with_diary(tmp_path, checkpoint_reminder=True)


def reminded(repo, **fields):
    return "context-capture skill" in ending.stop(event(repo, "stop", **fields)).denial


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (CODE, True),
        ("rm src/app.py", True),
        ("echo x >> README.md", False),
        ("touch -t 202001010000 old.py", False),
    ],
)
def test_only_code_that_is_newer_than_the_diary_calls_for_a_checkpoint(repo, work, expected):
    repo.sh(work)
    assert reminded(repo) == expected


@pytest.mark.parametrize(("minutes", "expected"), [(29, False), (31, True)])
def test_a_checkpoint_lasts_half_an_hour(repo, minutes, expected):
    repo.sh(CODE)
    written = time.time() - minutes * 60
    os.utime(repo / SESSION, (written, written))
    assert reminded(repo) == expected


def test_the_reminder_comes_once(repo):
    repo.sh(CODE)
    assert [reminded(repo), reminded(repo)] == [True, False]


def test_a_forced_turn_may_end(repo):
    repo.sh(CODE)
    assert not reminded(repo, forced=True)


def test_the_reminder_is_off_by_default(tmp_path):
    repo = Repo.with_diary(tmp_path)
    repo.sh(CODE)
    assert not reminded(repo)
