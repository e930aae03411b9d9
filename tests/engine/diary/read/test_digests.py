import pytest

from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from tests.support import DECISIONS

COMPACTED = """# Architectural Decisions

---

<!-- memstore:digests:start -->

**Index** (newest first)

- Money in cents
- **Floats (superseded)**

**Digests**

- **Money in cents (March 2026).** Amounts are **integers**, in
  every table. → `mem:diary/architectural_decisions#money-in-cents`

- **Floats (January 2026; superseded by money-in-cents).** Quick. → `mem:diary/x#floats`

<!-- memstore:digests:end -->

## one-database (April 2026)

One is enough.
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_compacted_diary_is_read(newline):
    entries = Diary({DECISIONS: COMPACTED.replace("\n", newline)}).entries
    assert [(e.slug, e.day.iso(), e.status, e.digest, e.line, e.statement) for e in entries] == [
        (
            "money-in-cents",
            "2026-03",
            "active",
            True,
            14,
            "Amounts are **integers**, in every table.",
        ),
        ("floats", "2026-01", "superseded", True, 17, "Quick."),
        ("one-database", "2026-04", "active", False, 21, "One is enough."),
    ]


def test_only_a_digest_without_a_pointer_is_reported():
    broken = COMPACTED.replace(" → `mem:diary/x#floats`", "")
    reported = [[found.line for found in unread_text(DECISIONS, t)] for t in (COMPACTED, broken)]
    assert reported == [[], [17]]
