import pytest

from memtoad.errors import MemtoadError
from memtoad.guards.guard import Guard
from memtoad.guards.replay import Hit, Replay, guard_for, replay
from tests.engine.gate.agent import project

GUARD = Guard("g", ["*.py"], "bad")


@pytest.mark.parametrize(("limit", "hits"), [(1, 0), (2, 1)])
def test_only_so_many_commits_are_read(repo, limit, hits):
    repo.sh("echo ' bad' >> src/app.py; git commit -qam a; git commit -q --allow-empty -m b")
    hit = Hit(repo.git("rev-parse", "HEAD~"), "src/app.py", 2, "bad")
    assert replay(project(repo), GUARD, limit, []) == Replay([hit] * hits, limit)


def test_uncommitted_work_and_sample_lines_are_tried(repo):
    repo.sh("echo bad | tee -a src/app.py new.py new.txt")
    hits = replay(project(repo), GUARD, 1, ["good", "bad"]).hits
    places = [(hit.file, hit.line) for hit in hits]
    assert places == [("src/app.py", 2), ("new.py", 1), ("--line", 2)]


def test_a_broken_pattern_is_refused(repo):
    with pytest.raises(MemtoadError, match="not a valid regular expression"):
        replay(project(repo), Guard("g", ["*.py"], "("), 1, [])


@pytest.mark.parametrize(
    ("pattern", "globs", "tried"),
    [("x", None, ("x", ["src/billing/**"])), (None, ["a"], (r"\butcnow\(", ["a"]))],
)
def test_one_part_of_a_guard_can_be_swapped(repo, pattern, globs, tried):
    guard = guard_for(project(repo), "no-naive-datetimes", pattern, globs)
    assert (guard.pattern, guard.applies_to) == tried


def test_half_a_guard_is_refused(repo):
    with pytest.raises(MemtoadError, match="needs both"):
        guard_for(project(repo), "one-database", "x", None)
