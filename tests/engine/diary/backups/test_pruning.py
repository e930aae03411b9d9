from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.backups.pruning import MOST_BYTES, MOST_VERSIONS, surplus
from memtoad.diary.backups.versions import Version
from memtoad.files import FILE_LIMIT, MEGABYTE


def survivors(sizes, per_day=1000):
    """Take a version of each size, pruning after each as a save does."""
    kept = []
    for number, size in enumerate(sizes):
        kept.append(Version("f", number, f"day {number // per_day}", "", "ignored", size, ""))
        dropped = surplus(kept)
        kept = [version for version in kept if version not in dropped]
    return kept


def test_the_text_before_a_loss_outlives_hundreds_of_saves_that_outgrow_it():
    kept = survivors([100, 200, 5, *range(10, 600)])
    assert 1 in [version.number for version in kept]


def test_the_only_good_version_outlives_any_number_of_blank_ones():
    assert survivors([5000, *[0, 1] * 200])[0].size == 5000


def test_each_day_of_a_busy_month_keeps_its_last_version():
    numbers = {version.number for version in survivors(range(600), per_day=20)}
    assert numbers >= set(range(19, 600, 20))


def test_a_large_diary_still_reaches_a_week_back():
    kept = survivors(range(4 * MEGABYTE, 4 * MEGABYTE + 160), per_day=20)
    assert len({version.day for version in kept}) == 8


@given(st.lists(st.integers(0, FILE_LIMIT), min_size=1, max_size=20))
def test_the_latest_and_the_largest_stay_within_the_limit_on_bytes(sizes):
    kept = [version.size for version in survivors(sizes)]
    assert (kept[-1], max(kept)) == (sizes[-1], max(sizes))
    assert sum(kept) <= MOST_BYTES


def test_the_count_is_bounded():
    assert len(survivors(range(200))) == MOST_VERSIONS
