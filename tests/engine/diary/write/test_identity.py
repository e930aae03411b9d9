import pytest

from memtoad.diary.write.identity import NearDuplicates, normalised, status_slug


def test_case_spacing_and_a_last_full_stop_do_not_count():
    assert normalised("Use  the\nQueue.") == normalised("use the queue")


def test_names_that_differ_only_in_symbols_have_different_statuses():
    assert len({status_slug(name) for name in ("C", "C++", "C#")}) == 3


@pytest.mark.parametrize(
    ("name", "slug"), [("Beta", "beta-status"), ("Acme Shop", "acme-shop-5943-status")]
)
def test_a_status_keeps_the_slug_under_which_diaries_hold_it(name, slug):
    assert status_slug(name) == slug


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
