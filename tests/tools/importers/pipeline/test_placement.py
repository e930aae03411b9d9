"""Where a record goes when the diary has something like it."""

import pytest

from tests.support import DECISIONS


def test_a_taken_slug_gets_a_number(repo):
    repo.store_lessons("Money in cents!")
    assert repo.data("import", "cmemory")["added"][0]["name"] == "money-cents"
    repo.store_lessons("Money, in cents?")
    assert repo.data("import", "cmemory")["added"][0]["name"] == "money-cents-2"


def test_a_repeated_lesson_only_brings_its_tags(repo):
    rule = "Never call `datetime.utcnow()` in billing code."
    repo.store_lessons(
        {"content": rule, "tags": ["Time", "utc"]}, {"content": rule, "tags": ["zone"]}
    )
    assert repo.outcomes("cmemory") == {"updated": 2}
    assert repo.data("show", "no-naive-datetimes")["tags"] == ["billing", "time", "utc", "zone"]


def test_two_new_records_that_say_the_same_share_an_entry_and_their_tags(repo):
    repo.store_lessons(*[{"content": "Poll slowly.", "tags": [tag]} for tag in ("api", "erp")])
    assert repo.outcomes("cmemory") == {"added": 1, "already_there": 1}
    assert repo.data("show", "poll-slowly")["tags"] == ["api", "erp"]


def test_the_profile_follows_the_store(repo):
    for text in ("A shop.", "A big shop."):
        repo.store_profile(text)
        repo.data("import", "cmemory")
    assert repo.data("show", "project-profile")["statement"] == "A big shop."


@pytest.mark.parametrize(("flags", "kept"), [([], "My own words."), (["--replace"], "A shop.")])
def test_only_replace_overwrites_a_profile_that_the_user_changed(repo, flags, kept):
    repo.store_profile("A shop.")
    repo.data("import", "cmemory")
    repo.write(DECISIONS, repo.read(DECISIONS).replace("A shop.", "My own words."))
    repo.data("import", "cmemory", *flags)
    assert repo.data("show", "project-profile")["statement"] == kept


def test_the_profile_is_pinned(repo):
    repo.store_profile("A shop.")
    repo.data("import", "cmemory")
    assert repo.data("show", "project-profile")["pinned"]
