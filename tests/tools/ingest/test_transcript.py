import json
import tracemalloc

from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad_tools.ingest.mining import mine
from memtoad_tools.ingest.proposals import Proposals
from memtoad_tools.ingest.transcript import LINE_LIMIT, events
from tests.tools.ingest.transcripts import row, write

WORDS = st.sampled_from("type text content input command tool_use tool_result is_error".split())
JSON = st.recursive(
    st.none() | st.integers() | WORDS | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)


def test_an_enormous_line_is_skipped_without_being_held(tmp_path):
    said = json.dumps(row("user", "No, always use tabs."))
    path = write(tmp_path / "s.jsonl", ["\ufeff" + said, "x" * 10 * LINE_LIMIT, said], "\r\n")
    proposals = Proposals(Diary({}), "/shop")
    tracemalloc.start()
    tally = mine([path], proposals, lambda _: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * LINE_LIMIT
    assert (tally.lines, tally.oversized, tally.broken) == (3, 1, 0)
    assert [found.seen for found in proposals.ranked()] == [2]


@given(st.sampled_from(["user", "assistant"]), JSON)
def test_a_row_of_any_shape_is_read(role, content):
    assert all(isinstance(event.text, str) for event in events(row(role, content)))
