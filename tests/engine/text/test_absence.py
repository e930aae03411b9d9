import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.text.absence import without_absences


@pytest.mark.parametrize(
    "text",
    [
        "There is deliberately no `a/b.py`.",
        "Do not create `a/b.py`.",
        "`a/b.py` never existed.",
        "The old a/b.py was\nremoved in May.",
        "These no longer exist:\n\n- `c.py`\n- `a/b.py`",
        "## Removed files\n- `a/b.py`",
        "Es gibt kein `a/b.py`.",
    ],
)
def test_a_path_that_is_called_absent_is_blanked(text):
    assert "a/b.py" not in without_absences(text)


@pytest.mark.parametrize(
    "text",
    [
        "Never edit `a/b.py`.",
        "No secrets in `a/b.py`.",
        "`c.py` was removed. Start at `a/b.py`.",
        "`c.py` was removed, so use `a/b.py`.",
        "- Do not create:\n  - `c.py`\n- Start at `a/b.py`",
        "Removed:\n- `c.py`\n\nStart at `a/b.py`",
    ],
)
def test_a_path_that_is_relied_on_stays(text):
    assert "a/b.py" in without_absences(text)


@given(st.lists(st.sampled_from(["no `a`", "was removed", ":", ". ", "\n", "- ", "# ", ", use "])))
def test_every_line_keeps_its_length(pieces):
    text = "".join(pieces)
    assert list(map(len, without_absences(text).split("\n"))) == list(map(len, text.split("\n")))
