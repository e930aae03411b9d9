import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import MemtoadError
from memtoad.recall.search import search

RULES = {
    "cpp": "Build the C++ runtime without a cache.",
    "c": "The C compiler retries twice.",
    "names": "Café names need NFC. Don't compare bytes.",
    "chinese": "数据库连接池最多二十个连接",
    "code": "Call parseInvoiceDate from src/util/date_tools.py with --no-verify.",
    "tmp": "Keep scratch output in one directory.",
}


def slugs(project, query, **options):
    return [hit.entry.slug for hit in search(project, query, **options)]


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("c++", "cpp"),
        ("retry", "c"),
        ("cafe", "names"),
        ("don't", "names"),
        ("连接池", "chinese"),
        ("parse invoice", "code"),
        ("src/util/date_tools.py", "code"),
        ("--no-verify", "code"),
        ("which folder", "tmp"),
        ('"NEAR( floats* OR', "money-in-cents"),
    ],
)
def test_any_kind_of_word_finds_its_entry(project, learn, query, slug):
    for name, rule in RULES.items():
        learn(name, f"**Rule**: {rule}")
    assert slugs(project, query)[0] == slug


@given(st.text(max_size=30))
def test_any_text_is_a_valid_query(project, text):
    assert "money-in-cents" in slugs(project, f"{text} cents")


def test_a_fields_label_is_not_searched(project):
    assert slugs(project, "tags") == []


def test_the_passage_is_the_part_that_matched(project, learn):
    learn("long", "Filler words here. " * 40 + "The walrus escaped.")
    assert "The walrus escaped." in search(project, "walrus")[0].passage


def test_the_limit_holds(project):
    assert len(slugs(project, "cents invoices postgres", limit=2)) == 2


def test_a_query_past_the_limit_is_refused(project):
    assert slugs(project, "x" * 10_240) == []
    with pytest.raises(MemtoadError, match="10 KB"):
        search(project, "x" * 10_241)


@pytest.mark.parametrize(
    ("label", "marks"),
    [
        ("", []),
        ("; retired June 2026: gone", ["retired"]),
        ("; superseded by one-database", ["superseded by one-database"]),
    ],
)
def test_history_is_marked(project, learn, label, marks):
    learn("zoo", "A walrus.", f"May 2026{label}")
    assert search(project, "walrus")[0].marks() == ["lesson", "May 2026", *marks]


def test_the_json_is_that_of_list_with_a_score_a_passage_and_stale_marks(shop):
    [hit] = shop.data("search", "invoices")
    [entry] = shop.data("list", "--kind", "lesson")
    assert hit == {**entry, "score": hit["score"], "passage": hit["passage"], "stale": []}


def test_a_passage_loses_bold_marks_and_keeps_a_path_pattern(project, learn):
    learn("zoo", "A **walrus** lives in `src/zoo/**`.", "May 2026")
    assert "A walrus lives in `src/zoo/**`." in search(project, "walrus")[0].passage
