import pytest

from memtoad.diary.write.near_duplicates import NearDuplicates


@pytest.mark.parametrize(
    ("statement", "found"),
    [
        ("invoices rounded", "money"),
        ("invoice rounding queue worker", "money"),
        ("invoice rounding queue worker cache", None),
        ("invoice rounding nightly ledger cache", "money"),
        ("backup", None),
    ],
)
def test_half_of_the_words_and_at_least_two_make_a_near_duplicate(statement, found):
    known = NearDuplicates()
    known.add("money", "invoice rounding nightly ledger")
    known.add("short", "backup")
    assert known.find(statement) == found
