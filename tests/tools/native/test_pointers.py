from urllib.parse import unquote

import pytest
from hypothesis import given

from memtoad_tools.native.loading import load
from memtoad_tools.native.pointers import read_pointers, write_pointer
from tests.tools.native.samples import (
    INDEX,
    TEXT,
)


def test_a_name_inside_another_or_in_a_comment_is_still_an_orphan(memory):
    memory.note("auth")
    quoted = "<!-- - [a](auth.md) -->\n```\n- [a](auth.md)\n```\nWrite `[a](auth.md)`.\n"
    memory.write("MEMORY.md", INDEX + quoted)
    assert memory.faults() == [("orphan", "auth.md")]


@pytest.mark.parametrize(
    "line",
    [
        "* [a [b]](my%20note.md)",
        '1. [a](<my note.md> "title")',
        "- [a](my note.md) and [b](https://example.com/b.md)",
        "- [[my note]] — hook",
    ],
)
def test_other_spellings_of_a_pointer_count(memory, line):
    memory.note("my note")
    memory.write("MEMORY.md", f"{INDEX}{line}\n")
    assert memory.run("check")["ok"]


@given(TEXT, TEXT, TEXT)
def test_a_written_pointer_leads_to_its_note_and_nowhere_else(title, stem, hook):
    (pointer,) = read_pointers("MEMORY.md", write_pointer(title, f"{stem}.md", hook))
    assert [unquote(link) for link in pointer.links] == [f"{stem}.md"]


@given(TEXT)
def test_pointers_never_overlap_and_a_short_index_loads_whole(text):
    edges = [edge for p in read_pointers("MEMORY.md", text) for edge in (p.start, p.end)]
    assert edges == sorted(edges) and load(text).cut is None
