import pytest

from memtoad.recall.index import with_index
from memtoad.recall.ranking import rank, rarity


def scores(project, query, limit=10):
    def by_slug(index):
        matches = rank(index, query, limit).matches
        return {index.entry(match.number).slug: match.score for match in matches}

    return with_index(project, by_slug)


@pytest.mark.parametrize("label", ["retired June 2026: gone", "superseded by one-database"])
def test_history_ranks_below_a_weaker_rule(project, learn, label):
    learn("old", "The walrus, the walrus.", f"June 2026; {label}")
    learn("new", "The walrus has a place here.")
    assert list(scores(project, "walrus")) == ["new", "old"]


def test_a_tie_goes_to_the_newer_entry(project, learn):
    for slug, date in (("aa", "January 2026"), ("bb", "May 2026"), ("cc", "December 2025")):
        learn(slug, "A walrus.", date)
    assert list(scores(project, "walrus")) == ["bb", "aa", "cc"]


def test_a_rare_word_outweighs_a_common_one(project, learn):
    for number in range(3):
        learn(f"n{number}", "A seal.")
    learn("rare", "A walrus.")
    assert list(scores(project, "seal walrus", limit=1)) == ["rare"]


def test_a_word_of_the_when_outweighs_one_of_the_why(project, learn):
    learn("aside", "A rule.\n\n**Why**: walrus")
    learn("cued", "A rule.\n\n**When**: walrus")
    assert list(scores(project, "walrus")) == ["cued", "aside"]


def test_a_synonym_counts_for_less(project, learn):
    learn("aa", "A directory.")
    learn("bb", "A folder.")
    found = scores(project, "folder")
    assert found["aa"] == pytest.approx(0.7 * found["bb"])


def test_a_word_and_its_synonym_count_once(project, learn):
    learn("aa", "A folder directory.")
    learn("bb", "A folder walrus.")
    learn("cc", "A directory.")
    found = scores(project, "folder")
    assert found["aa"] == found["bb"]


@pytest.mark.parametrize(("query", "expected"), [("walr", ["aa"]), ("wal", [])])
def test_four_letters_find_a_longer_word(project, learn, query, expected):
    learn("aa", "A walrus.")
    assert list(scores(project, query)) == expected


def test_a_query_of_stopwords_is_still_searched(project):
    assert list(scores(project, "never")) == ["no-naive-datetimes"]


def test_a_word_in_every_entry_still_has_weight():
    assert 0 < rarity(2, total=2) < rarity(1, total=2) < rarity(0, total=2)


def test_past_the_budget_a_common_word_only_reorders(project, learn, monkeypatch):
    monkeypatch.setattr("memtoad.recall.ranking._MATCH_BUDGET", 2)
    learn("aa", "A walrus sleeps.")
    learn("bb", "A walrus seal.")
    learn("cc", "A seal.\n\n**When**: seal, seal")
    learn("dd", "A seal.")
    assert list(scores(project, "walrus seal", limit=2)) == ["bb", "aa"]
