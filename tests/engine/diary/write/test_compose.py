import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.write import compose
from memtoad.diary.write.changes import Draft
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
    ("text", "slug"),
    [
        ("Don't poll the café at 20 ℃.", "dont-poll-cafe-20-c"),
        ("red green blue cyan pink grey black", "red-green-blue-cyan-pink-grey"),
        ("It is", "it-is"),
        ("x" * 99, "x" * 60),
        ("!?", "entry"),
    ],
)
def test_a_slug_is_made_of_the_first_telling_words(text, slug):
    assert compose.derive_slug(text) == slug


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
    assert compose.entry_body(Draft("decision", "A.", why, reverses="old")) == body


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


@pytest.mark.parametrize(
    ("content", "tagged"),
    [
        ("A.", "A.\n\n**Tags**: b"),
        ("A.\n**Tags:** a\nMore.", "A.\n**Tags:** a, b\nMore."),
    ],
)
def test_tags_join_their_line_or_get_one(content, tagged):
    assert compose.with_tags(content, ["b"]) == tagged
