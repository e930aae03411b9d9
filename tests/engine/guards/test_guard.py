import re
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from memtoad.guards.guard import Budget, timed_search

HARD = "a" * 60 + "!"


def answers(wanted):
    budget = Budget()
    with budget.running():
        return timed_search(wanted, budget)


@settings(max_examples=15)
@given(
    st.dictionaries(
        st.sampled_from(["b+", "(ab)+$", "(a|é)*b", "^(b)*$"]), st.lists(st.text("abé\n\0"))
    )
)
def test_the_answers_are_those_of_a_plain_search(wanted):
    expected = {}
    for pattern, texts in wanted.items():
        expected[pattern] = {text: bool(re.search(pattern, text)) for text in texts}
    assert answers(wanted) == expected


def test_a_runaway_is_stopped_off_the_main_thread_and_keeps_its_earlier_answers():
    with ThreadPoolExecutor() as pool:
        found = pool.submit(answers, {"(a+)+$": [HARD, "a"], "(a+)+!+": [HARD]}).result()
    assert found == {"(a+)+$": {"a": True}, "(a+)+!+": {HARD: True}}


def test_an_ordinary_search_starts_no_process(monkeypatch):
    monkeypatch.setattr("sys.executable", "/no/python")
    line = "password = " + "x" * 90
    assert answers({".*password.*=": [line]}) == {".*password.*=": {line: True}}


def test_a_runaway_on_a_long_line_is_stopped_and_a_sound_pattern_still_reads_it():
    line = "x" * 1_000_000 + "eval("
    assert answers({".*secret": [line], "eval": [line]}) == {".*secret": {}, "eval": {line: True}}


def test_where_there_is_no_timer_a_child_answers(monkeypatch):
    monkeypatch.delattr("signal.SIGALRM", raising=False)
    assert answers({"a": ["a", "b"], "b": ["b"]}) == {
        "a": {"a": True, "b": False},
        "b": {"b": True},
    }
