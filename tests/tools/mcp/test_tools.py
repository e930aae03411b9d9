import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import UsageError
from memtoad.project import Project
from memtoad.recall.search import search
from memtoad_tools import semantic
from memtoad_tools.mcp.tools import TOOLS
from tests.support import DECISIONS, SESSION


@pytest.fixture
def call(repo, monkeypatch):
    """Run a tool in this process, with plain search."""
    monkeypatch.setattr(semantic, "is_ready", lambda: False)
    root = str(repo.root)
    return lambda tool, **arguments: TOOLS[tool].parse(arguments).run(Project.at(root), root)


def test_momentos_types_land_in_their_places_and_are_found_again(repo, call):
    kinds = ("decision", "gotcha", "pattern", "plan", "session_state")
    for kind in kinds:
        call("log_knowledge", content=f"Retries: a {kind}.", type=kind.upper(), tags='["queue"]')
    entries = {e["statement"]: (e["kind"], e["why"]) for e in repo.data("list", "--tag", "queue")}
    assert entries == {
        "Retries: a decision.": ("decision", ""),
        "Retries: a gotcha.": ("lesson", ""),
        "Retries: a pattern.": ("lesson", ""),
    }
    assert "3. Retries: a plan.\n" in repo.read(SESSION)
    assert "on `main`: Retries: a session_state.\n" in repo.read(SESSION)
    found = call("retrieve_context", query="retry")
    assert [kind for kind in kinds if f"a {kind}." in found] == list(kinds)
    assert "Nothing new" in call("log_knowledge", content="Retries: a gotcha.", type="gotcha")


def test_a_why_is_only_ever_the_agents_own(repo, call):
    assert "has no Why" in call("log_knowledge", content="One queue.", type="decision", tags=None)
    call("log_knowledge", content="Two pools.\nWhy: One starved.", type="decision")
    call("log_knowledge", content="Three zones.", type="decision", why="Two split the vote.")
    whys = [entry["why"] for entry in repo.data("list")[:3]]
    assert whys == ["Two split the vote.", "One starved.", ""]


@pytest.mark.parametrize("query", ["", "shop cart cents"])
def test_session_state_can_be_left_out(call, query):
    parts = ("takes orders", "Split the cart", "Remove the old cart", "integer cents")
    whole = call("retrieve_context", query=query)
    without = call("retrieve_context", query=query, include_session_state=False)
    assert [part in whole for part in parts] == [True] * 4
    assert [part in without for part in parts] == [False, False, True, True]


def test_a_dry_run_writes_nothing(repo, call):
    before = repo.snapshot()
    assert "+Paused." in call("save", state="Paused.", dry_run=True)
    assert repo.snapshot() == before


def test_search_by_meaning_is_used_when_ready_and_a_twin_is_only_a_warning(repo, call, monkeypatch):
    hits = search(Project.at(str(repo.root)), "cents")
    monkeypatch.setattr(semantic, "is_ready", lambda: True)
    monkeypatch.setattr(semantic, "search", lambda *_: hits)
    monkeypatch.setattr(semantic, "saying_the_same", lambda *_: "money-in-cents")
    assert "money-in-cents" in call("retrieve_context", query="prices")
    answer = call("log_knowledge", content="Prices are whole pennies.", type="decision")
    assert "reworded duplicate of money-in-cents" in answer
    assert "whole pennies" in repo.read(DECISIONS)


def test_a_broken_model_fails_no_call(call, monkeypatch):
    def broken(*_):
        raise RuntimeError("damaged model")

    monkeypatch.setattr(semantic, "is_ready", lambda: True)
    monkeypatch.setattr(semantic, "search", broken)
    monkeypatch.setattr(semantic, "saying_the_same", broken)
    assert "money-in-cents" in call("retrieve_context", query="cents")
    assert call("log_knowledge", content="Add jitter.", type="gotcha").startswith("added")


VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=3)
NAMES = sorted({name for tool in TOOLS.values() for name in tool.input_schema()["properties"]})


@given(st.sampled_from(list(TOOLS.values())), st.dictionaries(st.sampled_from(NAMES), VALUES))
def test_any_arguments_parse_or_are_explained(tool, arguments):
    try:
        assert isinstance(tool.parse(arguments), tool)
    except UsageError as error:
        assert "The arguments are" in error.message


def test_a_match_says_what_its_entry_cites_that_is_gone(repo, call):
    call("log_knowledge", content="Greetings live in `src/app.py`.", type="decision")
    repo.commit()
    repo.git("mv", "src/app.py", "src/main.py")
    repo.data("check")
    assert "was renamed to `src/main.py`" in call("retrieve_context", query="greetings")
