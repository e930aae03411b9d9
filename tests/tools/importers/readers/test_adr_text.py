"""Reading one architecture decision record."""

from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.readers.adr_text import parse_adr

LINES = ["# T", "## Context", "## Status", "### Deep", "## Other", "Date: x", "```", "", "word"]


@given(st.lists(st.sampled_from(LINES)))
def test_no_line_of_a_record_is_lost(lines):
    adr = parse_adr("1.md", "\n".join(["# Title", "## Decision", "Yes.", *lines]))
    assert " ".join([adr.record.text, adr.record.why, *adr.status_lines]).count(
        "word"
    ) == lines.count("word")
