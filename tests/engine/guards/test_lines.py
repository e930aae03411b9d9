import pytest

from memtoad.guards import patches
from memtoad.guards.guard import Budget, Guard
from memtoad.guards.lines import violations

OLD = "start = datetime.utcnow()"


def offending(before, after):
    guard = Guard("no-naive", ["*.py"], r"utcnow\(")
    patch = patches.between("a.py", before, after)
    return [found.line for found in violations([guard], [patch], Budget())]


@pytest.mark.parametrize(
    "after",
    [
        f"x = 1\n{OLD}",
        f"if x:\n    {OLD}",
        "begin = datetime.utcnow()",
        f"{OLD}  # TODO: move to aware datetimes soon",
        f"{OLD}\nutcnow()  # no-naive: a log line",
    ],
)
def test_a_moved_touched_up_or_waived_line_passes(after):
    assert offending(OLD, after) == []


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("", f"x\n{OLD}\ny\n{OLD}", [2, 4]),
        (OLD, f"{OLD}\n{OLD}", [2]),
        (OLD, f" {OLD}\n  {OLD}", [2]),
        (OLD, "log(utcnow(), 'something else')", [1]),
        (OLD, f"{OLD} + timedelta(days=grace_period_of(customer))", [1]),
        (f"{OLD}  # no-naive", OLD, [1]),
        ("", f"{OLD}  # no-naive-at-all", [1]),
    ],
)
def test_any_other_match_offends(before, after, lines):
    assert offending(before, after) == lines


@pytest.mark.parametrize(
    ("path", "covered"),
    [("src/a.py", True), ("tests/a.py", False), ("diary/lessons_learned.md", False)],
)
def test_a_guard_watches_its_files_but_never_the_diary(path, covered):
    assert Guard("g", ["**", "!tests/"], "x").covers(path) == covered
