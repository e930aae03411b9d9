import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.write import compose
from memtoad.diary.write.changes import EntryDraft
from memtoad.text import markdown
from memtoad.text.lines import one_line
from tests.engine.diary.saving import saved
from tests.engine.strategies import user_text


@given(user_text, user_text, st.lists(user_text.map(one_line), max_size=2, unique=True))
def test_any_text_stays_inside_its_entry(text, why, names):
    fields = {"slug": "new", "why": why, "applies_to": names, "tags": names}
    diary = saved(
        decisions=[{**fields, "text": text}], lessons=[{"slug": "n", "rule": text, "why": "W"}]
    ).diary
    entry = diary.get("new")
    assert (entry.statement, entry.why, entry.applies_to, entry.tags) == (text, why, names, names)
    assert (diary.get("n").statement, diary.get("n").why, entry.forbid) == (text, "W", "")
    assert len(diary.entries) == 5
    assert not any(map(markdown.conflict_lines, diary.texts.values()))


@pytest.mark.parametrize(
    ("why", "body"),
    [
        ("", "A.\n\nThis reverses (→ old)."),
        ("B.", "A.\n\n**Why**: B. This reverses (→ old)."),
        ("Reverses (→ OLD).", "A.\n\n**Why**: Reverses (→ OLD)."),
        ("```\nb\n```", "A.\n\n**Why**:\n```\nb\n```\n\nThis reverses (→ old)."),
    ],
)
def test_a_reversal_is_said_once(why, body):
    assert compose.entry_body(EntryDraft("decision", "A.", why, reverses="old")) == body


@pytest.mark.parametrize(
    ("heading", "labelled"),
    [
        ("## a", "## a (new)"),
        ("## a (May 2026)", "## a (May 2026; new)"),
        ("## a (May 2026; retired Jun 2026)", "## a (May 2026; new; retired Jun 2026)"),
    ],
)
def test_a_label_follows_the_date(heading, labelled):
    assert compose.with_label(f"{heading}\n\nA.", "new") == f"{labelled}\n\nA."
