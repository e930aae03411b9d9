import os

import pytest

from memtoad.recall.shown import Shown


def test_a_key_is_new_only_once():
    Shown("s", "").add_new(["a"])
    assert Shown("s", "").add_new(["a", "b"]) == ["b"]


@pytest.mark.parametrize(("session", "agent"), [("../other", ""), ("s", "sub")])
def test_each_context_has_its_own_record(session, agent):
    Shown("s", "").add_new(["a"])
    assert "a" not in Shown(session, agent)


def test_clearing_forgets_this_context_and_abandoned_ones(home):
    Shown("old", "").add_new(["a"])
    os.utime(next(home.rglob("old_")), (1e9, 1e9))
    Shown("s", "").add_new(["a"])
    Shown("recent", "").add_new(["a"])
    Shown("s", "").clear()
    assert [name for name in ("old", "s", "recent") if "a" in Shown(name, "")] == ["recent"]


def test_without_a_cache_everything_is_new(home):
    (home / ".cache").write_text("a file in the folder's place")
    assert Shown("s", "").add_new(["a"]) == ["a"]
