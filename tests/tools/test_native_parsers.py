"""The readers of notes, pointers, mappings and scope files, on odd and arbitrary input."""

import json
from contextlib import suppress
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import MemtoadError
from memtoad_tools.native import mirrors
from memtoad_tools.native.loading import load
from memtoad_tools.native.mapping import parse_mapping
from memtoad_tools.native.notes import parse_note
from memtoad_tools.native.pointers import read_pointers, write_pointer
from memtoad_tools.native.scope import parse_scope

PIECES = [*"[]()`\\<>#*&|\"' \n\r\ufeff", "---\n", "```", "<!--", "-->", "](a.md)", "- ", "name: "]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
KEYS = st.sampled_from(["hubs", "hub-a.md", "slugs", "title", "nodes", "lab", "owns", "never"])
JSON = st.recursive(
    st.none() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@pytest.mark.parametrize(
    "front",
    [
        "name: a\ndescription: 'No: PR #12'\ntype: user\nday: 2026-01-02",
        "Name: a\nDescription: No: PR #12\nMetadata:\n  Type: User\n  day: 2026-01-02",
        "name: a\ndescription: >\n  No: PR\n  #12\nmetadata: {type: user, day: 2026-01-02}",
        'name: "a"\ndescription: No: PR\n\t#12\nmetadata:\n\ttype: user\n\tday: 2026-01-02',
    ],
)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff\n", "\r\n")])
def test_every_spelling_of_front_matter_reads_alike(front, start, newline):
    note = parse_note("x.md", f"{start}---\n{front}\n---\n\nOne\n---\nTwo\n".replace("\n", newline))
    assert (note.name, note.description, note.type) == ("a", "No: PR #12", "user")
    assert (note.fields, note.body) == ({"day": "2026-01-02"}, "One\n---\nTwo")


@given(TEXT)
def test_any_front_matter_leaves_the_body(front):
    assert parse_note("x.md", f"---\n{front}\n---\nBody").body.endswith("Body")


@given(TEXT, TEXT)
def test_a_mirror_reads_back_as_unedited(description, body):
    mirror = mirrors.Mirror("state", "", " ".join(description.split()), body)
    note = parse_note("x.md", mirrors.note_text("x", mirror, "diary#state", None))
    assert (note.mirrored, note.description) == (True, mirror.description)
    assert note.fields[mirrors.DIGEST_FIELD] == mirrors.digest(note.body)


@given(TEXT, TEXT, TEXT)
def test_a_written_pointer_leads_to_its_note_and_nowhere_else(title, stem, hook):
    (pointer,) = read_pointers("MEMORY.md", write_pointer(title, f"{stem}.md", hook))
    assert [unquote(link) for link in pointer.links] == [f"{stem}.md"]


@given(TEXT)
def test_pointers_never_overlap_and_a_short_index_loads_whole(text):
    edges = [edge for p in read_pointers("MEMORY.md", text) for edge in (p.start, p.end)]
    assert edges == sorted(edges) and load(text).cut is None


@given(JSON.map(lambda value: json.dumps(value).encode()) | st.binary())
def test_any_mapping_or_scope_file_is_read_or_refused(data):
    with suppress(MemtoadError):
        assert all(hub.slugs for hub in parse_mapping(data, "m.json").hubs)
    with suppress(MemtoadError):
        assert parse_scope(data, "s.json", "lab").machine == "lab"
