import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad_tools.ingest.mining import mine
from memtoad_tools.ingest.proposals import Proposals
from memtoad_tools.ingest.transcript import LINE_LIMIT, events
from tests.tools.ingest.transcripts import queued, ran, row, write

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


@given(JSON, JSON)
def test_a_queued_prompt_of_any_shape_is_read(prompt, origin):
    assert all(isinstance(event.text, str) for event in events(queued(prompt, origin=origin)))


RULE = "Never edit the lock file by hand."


@pytest.mark.parametrize(
    ("waiting", "found"),
    [
        (queued(RULE), 1),
        (queued([{"type": "image"}, {"type": "text", "text": RULE}]), 1),
        (queued(RULE, origin={"kind": "human"}), 1),
        (queued(RULE, origin={"kind": "peer"}), 0),
        (queued(RULE, commandMode="task-notification"), 0),
        (queued(RULE, isMeta=True), 0),
        ({**queued(RULE), "isSidechain": True}, 0),
    ],
)
def test_a_correction_typed_during_the_work_counts_once(tmp_path, waiting, found):
    enqueued = {"type": "queue-operation", "operation": "enqueue", "content": RULE}
    path = write(tmp_path / "s.jsonl", [*ran("make"), enqueued, waiting])
    proposals = Proposals(Diary({}), "/shop")
    mine([path], proposals, lambda _: None)
    assert [(lesson.rule, lesson.seen) for lesson in proposals.ranked()] == [(RULE, 1)] * found
