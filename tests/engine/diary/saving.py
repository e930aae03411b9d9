"""Saving a batch into texts, with no files and no git."""

from typing import NamedTuple

import pytest

from memtoad.diary.store import Diary
from memtoad.diary.write.batch import validate
from memtoad.diary.write.changes import Occasion, SaveReport
from memtoad.diary.write.save import edited_texts
from memtoad.errors import MemtoadError
from memtoad.text.dates import today
from tests.support import SMALL_DIARY

KEY = "AKIA" + "Q7" * 8
REVERSAL = {
    "slug": "money-as-decimal",
    "text": "Amounts are decimals.",
    "why": "Yen.",
    "reverses": "money-in-cents",
    "date": "May 2026",
}
DIGEST = """
<!-- memstore:digests:start -->
**ship-weekly** (May 2025): Releases go out on Mondays.
<!-- memstore:digests:end -->
"""


class Saved(NamedTuple):
    texts: dict
    report: SaveReport

    @property
    def diary(self):
        return Diary(self.texts)

    @property
    def outcomes(self):
        return [effect.outcome for effect in self.report.results]


def saved(texts=None, branch="main", **batch):
    """Apply a batch to the small diary, in which `texts` take the place of files."""
    before = {**SMALL_DIARY, **(texts or {})}
    report = SaveReport()
    validate(batch)
    return Saved(
        {**before, **edited_texts(before, batch, Occasion(today(), branch), report)}, report
    )


def refusal(texts=None, **batch):
    with pytest.raises(MemtoadError) as caught:
        saved(texts, **batch)
    return caught.value
