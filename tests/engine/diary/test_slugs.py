import pytest

from memtoad.diary.slugs import says_little


@pytest.mark.parametrize("slug", ["D-014", "2026-03-02", "adr-7", "entry-4f2a", "caching", "may-2"])
def test_an_id_a_date_or_a_topic_says_little(slug):
    assert says_little(slug)


@pytest.mark.parametrize(
    "slug", ["money-in-cents", "no-utcnow", "s3-needs-tls", "金額は整数で保存"]
)
def test_a_claim_says_enough(slug):
    assert not says_little(slug)
