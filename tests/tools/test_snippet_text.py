import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import UsageError
from memtoad_tools.snippet import period, slack
from memtoad_tools.snippet.dating import entry_key, note_key


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("<https://example.com|docs>", "&lt;https://example.com|docs&gt;"),
        ("ask @here or a@example.com", "ask @\u2060here or a@example.com"),
        ("*a* _b_ ~c d~ __init__.py", "`*a*` `_b_` `~c d~` `__init__`.py"),
        ("*see `a_b` now*", "`*see a_b now*`"),
        ("max_retry_count is 2 * 3 * 4", "max_retry_count is 2 * 3 * 4"),
        ("`*args, *rest*` ```x", "`*args, *rest*` ˋx"),
    ],
)
def test_slack_markup_is_made_harmless(text, safe):
    assert slack.as_text(text) == safe


@given(st.text("<>&@!*_~` ah|", max_size=30))
def test_slack_text_opens_no_tag_mention_or_code_block(text):
    safe = slack.as_text(text)
    assert not re.search(r"[<>]|&(?!amp;|lt;|gt;)|(?<!\w)@\w|```", safe)
    assert safe.count("`") % 2 == 0
    assert safe.count("h") == text.count("h")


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


@given(st.text(st.characters(exclude_characters="\r\n")))
def test_a_label_or_a_list_marker_does_not_change_a_key(text):
    assert entry_key(f"## `One-Slug` (March 2026; {text})") == "one-slug"
    assert note_key(f"- **2026-03** on `main`: x{text}") == note_key(f"1. x{text}")
