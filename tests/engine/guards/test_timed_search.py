import re

import pytest

from memtoad.guards.timed_search import matching_indexes


@pytest.fixture(autouse=True, params=["with signals", "without signals"])
def _platform(request, monkeypatch):
    if request.param == "without signals":
        monkeypatch.delattr("signal.SIGALRM", raising=False)


def test_the_matching_lines_are_found():
    assert matching_indexes(re.compile("b+"), ["a", "ab", "b"]) == [1, 2]


def test_a_runaway_pattern_is_stopped():
    with pytest.raises(TimeoutError):
        matching_indexes(re.compile("(a+)+$"), ["a" * 60 + "!"])
