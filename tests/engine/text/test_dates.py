import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.text import dates
from memtoad.text.dates import Date


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-03-02T10:00:00Z", Date(2026, 3, 2)),
        ("Sept. 3rd, 2026", Date(2026, 9, 3)),
        ("25/12/2026", Date(2026, 12, 25)),
        ("12/25/2026", Date(2026, 12, 25)),
        ("02.03.2026", Date(2026, 3, 2)),
        ("01/02/2026", Date(2026)),
        ("2026-02-30", Date()),
    ],
)
def test_date_spellings(text, day):
    assert dates.read_date(text) == day


@pytest.mark.parametrize(
    ("date", "iso", "spelled"),
    [
        (Date(2026, 3, 2), "2026-03-02", "2 March 2026"),
        (Date(2026, 3), "2026-03", "March 2026"),
        (Date(2026), "2026", "2026"),
        (Date(), "", ""),
    ],
)
def test_a_date_is_written_without_its_unknown_parts(date, iso, spelled):
    assert (date.iso(), date.spelled()) == (iso, spelled)


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31)))
def test_a_written_date_reads_back(day):
    date = Date.of(day)
    assert dates.read_date(date.iso()) == dates.read_date(date.spelled()) == date
