import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.recall import cues, unprompted
from memtoad.recall.index import with_index
from tests.support import LESSONS


def on_output(project, output):
    offers = with_index(project, lambda index: unprompted.for_output(index, output))
    return [offer.entry.slug for offer in offers]


@pytest.mark.parametrize(
    ("body", "output"),
    [
        ("Wait.\n\n**On error**: `SQLITE_BUSY`, `zzz`", "code=SQLITE_BUSY_TIMEOUT"),
        ("Wait.\n\n**On error**: `pool (size=5) is dry`", "the carpool (size=5)\n is dry!"),
    ],
)
def test_an_error_message_brings_its_entry(project, learn, body, output):
    learn("zoo", body)
    assert on_output(project, output) == ["zoo"]


def test_a_message_that_is_only_quoted_brings_nothing(project, learn):
    learn("zoo", "It says `Permission denied (publickey)`.")
    assert on_output(project, "git: Permission denied (publickey).") == []


def test_a_message_is_found_at_the_end_of_a_long_output(project, learn):
    learn("zoo", "Wait.\n\n**On error**: `pool is dry`")
    noise = " ".join(f"line{number}" for number in range(50_000))
    assert on_output(project, f"{noise} pool is dry") == ["zoo"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("May 2026", "May 2026; retired May 2026: gone"),
        ("May 2026", "May 2026; superseded by one-database"),
        ("pool is dry", "pool is full"),
    ],
)
def test_history_and_an_earlier_text_have_no_cues(shop, project, learn, old, new):
    learn("zoo", "Wait.\n\n**On error**: `pool is dry`")
    assert on_output(project, "pool is dry")
    shop.write(LESSONS, shop.read(LESSONS).replace(old, new))
    assert on_output(project, "pool is dry") == []


@given(st.text(), st.text(), st.text())
def test_an_output_that_holds_a_message_holds_its_anchor(before, message, after):
    assert cues.anchor(message) in cues.anchors_in(before + message + after)
