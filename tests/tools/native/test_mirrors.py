from hypothesis import given

from memtoad_tools.native import mirrors
from memtoad_tools.native.notes import parse_note
from tests.tools.native.samples import (
    TEXT,
)


@given(TEXT, TEXT)
def test_a_mirror_reads_back_as_unedited(description, body):
    mirror = mirrors.Mirror("state", "", " ".join(description.split()), body)
    note = parse_note("x.md", mirrors.note_text("x", mirror, "diary#state", None))
    assert (note.mirrored, note.description) == (True, mirror.description)
    assert note.fields[mirrors.DIGEST_FIELD] == mirrors.digest(note.body)


def test_a_shared_fact_is_mirrored_for_each_entity(repo, mirror):
    repo.save(entities=[{"name": name, "facts": ["Pays net 30."]} for name in ("acme", "beta")])
    repo.data("native", "sync")
    assert all("Pays net 30." in mirror.read(f"memtoad-facts-{n}.md") for n in ("acme", "beta"))
