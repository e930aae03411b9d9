import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.snippet import slack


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
