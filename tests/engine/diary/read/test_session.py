from hypothesis import given

from memtoad.diary.read import session
from memtoad.text.dates import Date
from tests.engine.strategies import file_text


def test_a_session_file_with_its_own_headings():
    found = session.parse_session(
        "# S\n\n## Current State (July 2026)\n\nFine.\n\n"
        "## Previous Session (July 14, 2026) — import\n\n### Part\n\nText.\n\n"
        "## Open Items for Next Session\n\n**Soon:**\n\n- One\n  continued\n- Two\n"
    )
    assert (found.state, found.updated) == ("Fine.", Date(2026, 7, 14))
    assert [note.day for note in found.notes] == [Date(2026, 7, 14)]
    assert found.open_items == ["One\ncontinued", "Two"]


@given(file_text)
def test_notes_and_items_join_back_to_the_same_bytes(text):
    assert "".join(session.note_pieces(text)) == "".join(session.item_pieces(text)) == text
