import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary import versions
from memtoad.diary.versions import MOST_BYTES, MOST_VERSIONS, Version, surplus
from memtoad.diary.write.save import save
from memtoad.files import FILE_LIMIT, MEGABYTE
from memtoad.git import Git
from memtoad.project import Project
from tests.support import LESSONS, SESSION, Repo


@pytest.fixture
def hybrid(tmp_path):
    return Repo.with_diary(tmp_path / "shop", "hybrid")


def project(repo):
    return Project.at(str(repo.root))


def kept(repo, name):
    return [version.read().decode() for version in versions.versions_of(project(repo), name)]


def test_a_save_keeps_the_text_before_it_and_after_it(hybrid):
    before = hybrid.read(SESSION)
    hybrid.data("note", "Coupons wait for finance.")
    assert kept(hybrid, SESSION) == [before, hybrid.read(SESSION)]


def test_a_file_that_the_users_own_rule_ignores_is_kept(repo):
    repo.sh(f"git rm -q --cached {LESSONS} && echo {LESSONS} >> .git/info/exclude")
    versions.catch_up(project(repo))
    assert (kept(repo, LESSONS), kept(repo, SESSION)) == ([repo.read(LESSONS)], [])


def test_an_unchanged_ignored_file_takes_no_git_call(hybrid, monkeypatch):
    versions.catch_up(project(hybrid))
    monkeypatch.delattr(Git, "call")
    versions.catch_up(project(hybrid), names=[SESSION])
    assert len(kept(hybrid, SESSION)) == 1


def test_touching_a_file_makes_no_second_version(hybrid):
    versions.catch_up(project(hybrid))
    os.utime(hybrid / SESSION, (0, 0))
    versions.catch_up(project(hybrid))
    assert len(kept(hybrid, SESSION)) == 1


def test_a_file_is_kept_once_git_stops_tracking_it(hybrid):
    hybrid.git("add", "-f", SESSION)
    versions.catch_up(project(hybrid))
    assert kept(hybrid, SESSION) == []
    hybrid.git("rm", "--cached", SESSION)
    versions.catch_up(project(hybrid))
    assert kept(hybrid, SESSION) == [hybrid.read(SESSION)]


def test_saves_prune_the_versions(hybrid, monkeypatch):
    monkeypatch.setattr(versions, "MOST_VERSIONS", 3)
    for number in range(5):
        save(project(hybrid), {"notes": [{"text": f"Looked at shelf {number}."}]})
    assert len(kept(hybrid, SESSION)) == 3


def survivors(sizes, per_day=1000):
    """Take a version of each size, pruning after each as a save does."""
    kept = []
    for number, size in enumerate(sizes):
        kept.append(Version("f", number, f"day {number // per_day}", "", "ignored", size, ""))
        dropped = surplus(kept)
        kept = [version for version in kept if version not in dropped]
    return kept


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
