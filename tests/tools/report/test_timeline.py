from hypothesis import given
from hypothesis import strategies as st

from memtoad.text.dates import UNDATED, Date
from memtoad_tools.report.lineage import Chain, Step
from memtoad_tools.report.timeline import axis_for

TODAY = Date(2026, 12, 25)
DAYS = st.lists(
    st.builds(Date, st.integers(1900, 2099), st.integers(0, 12), st.just(0)), max_size=4
)


def axis_over(days):
    return axis_for([Chain([Step("a", day, None) for day in days], circular=False)], TODAY)


def test_a_year_is_labelled_every_other_month():
    labels = [tick.label for tick in axis_over([Date(2026, 1)]).ticks()]
    assert labels == ["Jan 2026", "Mar 2026", "May 2026", "Jul 2026", "Sep 2026", "Nov 2026"]


@given(DAYS)
def test_any_dates_lie_in_order_to_the_right_of_the_undated(days):
    axis = axis_over([UNDATED, *days])
    places = [axis.x(day) for day in sorted(days)]
    assert places == sorted(places)
    assert all(axis.x(UNDATED) < place < 100 for place in places)


@given(DAYS)
def test_any_dates_get_a_few_labels(days):
    assert 1 <= len(axis_over(days).ticks()) <= 6
