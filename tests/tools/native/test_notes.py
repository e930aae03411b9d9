import pytest
from hypothesis import given

from memtoad_tools.native.notes import parse_note
from tests.tools.native.samples import (
    TEXT,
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
