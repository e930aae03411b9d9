import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import UsageError
from memtoad_tools.snippet import period
from tests.tools.snippet.dated_work import TODAY


def test_named_periods_have_exact_ends(repo):
    days = {n: str(TODAY - datetime.timedelta(n)) for n in (0, 1, 6, 7)}
    repo.save(notes=[{"text": f"Day {n}", "date": day} for n, day in days.items()])

    def texts(*args):
        return [note["text"] for note in repo.data("snippet", *args)["notes"]]

    assert texts("--yesterday") == ["Day 1"]
    assert texts("--week") == ["Day 6", "Day 1", "Day 0"]
    assert texts("--range", days[7], days[6]) == ["Day 7", "Day 6"]


@given(
    st.dates(datetime.date(1970, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", " %Y/%m/%d ", "%d %B %Y", "%b %d, %Y", "%d.%m.%Y", "%Y%m%d"]),
)
def test_spellings_of_a_day_agree(day, spelling):
    assert str(period.between(day.strftime(spelling), str(day))) == str(day)


@given(st.text() | st.text("0123456789-/. "))
def test_any_text_is_a_day_or_a_usage_error(text):
    try:
        assert period.between(text, text).start.day
    except UsageError as error:
        assert "YYYY-MM-DD" in error.message


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("--range", "2026-03-10", "2026-03-09"), "reversed"),
        (("--range", "01/02/2026", "2026-03-09"), "'01/02/2026' is not one clear day"),
        (("--range", "2026-02-01", "2026-02-30"), "end date '2026-02-30'"),
        (("--week", "--yesterday"), "not allowed with"),
        (("--format", "html"), "standup"),
    ],
)
def test_bad_usage_names_its_cause(repo, args, cause):
    assert cause in repo.error("snippet", *args, code=2)["message"]
