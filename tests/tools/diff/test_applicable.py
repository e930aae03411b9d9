import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.recall.search import Filter
from memtoad_tools.diff.applicable import applicable_entries
from tests.support import LESSONS

ENTRIES = Diary(
    {
        LESSONS: "## cites\n\nKeep `billing/due.py` thin.\n\n"
        "## python\n\nType it.\n\n**Applies to**: `*.py`, `!src/generated/`\n\n"
        "## history (May 2026; retired)\n\nOld.\n\n**Applies to**: `**`\n"
    }
).entries


@pytest.mark.parametrize(
    ("path", "slugs"),
    [
        ("src/billing/due.py", ["python", "cites"]),
        ("src/app.py", ["python"]),
        ("src/generated/api.py", []),
        ("README.md", []),
    ],
)
def test_active_entries_are_matched_by_pattern_and_then_by_citation(path, slugs):
    assert [found.entry.slug for found in applicable_entries(ENTRIES, [path])] == slugs


NAMES = st.sampled_from(["src", "App", "[id]", "a.py", "é"])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
PARTS = NAMES | st.sampled_from(["**", "*.py", ".", "", "{src,App}"])


@given(st.lists(PARTS, min_size=1, max_size=3).map("/".join), PATHS, PATHS)
def test_the_result_is_that_of_list_with_a_path(pattern, cited, path):
    text = f"## a-rule\n\nSee `{cited}`.\n\n**Applies to**: `{pattern}`\n"
    (entry,) = Diary({LESSONS: text}).entries
    assert bool(applicable_entries([entry], [path])) == Filter(paths=[path]).admits(entry)
