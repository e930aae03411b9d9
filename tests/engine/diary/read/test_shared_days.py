"""A hand-kept log, with dates for names, that is used as the diary itself."""

import pytest

from memtoad.diary.read.entries import parse_entries
from tests.support import LESSONS

FIRST = "## 2025-03-04 - Count cents\n\nFloats drift.\n\n## 2025-03-01 - Alone\n\nQuiet.\n"
SECOND = "## 2025-03-04 - Pin images\n\nTags move.\n\n"


@pytest.mark.parametrize(
    ("day", "slug"), [("2025-03-04", "2025-03-04"), ("March 4, 2025", "march-4-2025")]
)
def test_only_the_entries_of_one_day_take_their_titles(day, slug):
    entries = parse_entries("lesson", f"# Log\n\n{SECOND}{FIRST}".replace("2025-03-04", day))
    expected = [f"{slug}-pin-images", f"{slug}-count-cents", "2025-03-01"]
    assert [entry.slug for entry in entries] == expected


def test_search_and_save_know_both(repo):
    repo.write(LESSONS, f"# Log\n\n{FIRST}")
    assert "2025-03-04 " in repo.run("search", "floats").stdout
    repo.write(LESSONS, f"# Log\n\n{SECOND}{FIRST}")
    assert "2025-03-04-count-cents" in repo.run("search", "floats").stdout
    repo.save(amend=[{"slug": "2025-03-04-count-cents", "rename": "count-cents"}])
    assert "Floats drift." in repo.run("show", "2025-03-04-count-cents").stdout
