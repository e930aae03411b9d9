import pytest

from memtoad.recall.ranking import synonyms


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("folder", ["directory", "dir"]),
        ("directories", ["folder", "dir"]),
        ("caching", ["memoize"]),
        ("bugs", ["defect", "fault"]),
        ("cis", []),
        ("walrus", []),
    ],
)
def test_a_word_in_any_form_leads_to_the_rest_of_its_group(word, expected):
    assert synonyms(word) == expected
