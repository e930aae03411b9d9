import os

import pytest

from memtoad.session_facts import SessionFacts


def test_a_key_is_new_only_once():
    SessionFacts("s", "").add_new(["a"])
    assert SessionFacts("s", "").add_new(["a", "b"]) == ["b"]


@pytest.mark.parametrize(("session", "agent"), [("../other", ""), ("s", "sub")])
def test_each_context_has_its_own_record(session, agent):
    SessionFacts("s", "").add_new(["a"])
    assert "a" not in SessionFacts(session, agent)


def test_clearing_forgets_this_context_and_abandoned_ones(home):
    SessionFacts("old", "").add_new(["a"])
    os.utime(next(home.rglob("old_")), (1e9, 1e9))
    SessionFacts("s", "").add_new(["a"])
    SessionFacts("recent", "").add_new(["a"])
    SessionFacts("s", "").clear()
    assert [name for name in ("old", "s", "recent") if "a" in SessionFacts(name, "")] == ["recent"]


def test_without_a_cache_everything_is_new(home):
    (home / ".cache").write_text("a file in the folder's place")
    assert SessionFacts("s", "").add_new(["a"]) == ["a"]


def test_of_two_hooks_only_the_first_gets_a_name():
    first, second = SessionFacts("s", ""), SessionFacts("s", "")
    first.add_new(["whole"])
    assert second.unnamed(["whole", "a", "b"]) == ["a", "b"]
    assert first.add_names(["a"]) == ["a"]
    assert second.add_names(["a", "b"]) == ["b"]
    assert first.unnamed(["a", "b", "c"]) == ["c"]
