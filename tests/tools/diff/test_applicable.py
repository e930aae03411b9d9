import pytest

from memtoad.diary.store import Diary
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
