import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.text.absence import without_absences, without_alternatives, without_rejections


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


@pytest.mark.parametrize(
    "text",
    [
        "Never call `old_name` in billing code.",
        "Do not use `other` or `old_name`.",
        "Use `new_name` instead of the `old_name` wrapper.",
        "Use `new_name`, not `old_name`.",
        "We replaced `old_name` with `new_name`.",
        "`old_name` was renamed to `new_name`.",
        "`old_name` is deprecated.",
    ],
)
def test_a_name_that_is_turned_down_is_blanked(text):
    assert "old_name" not in without_rejections(text)


@pytest.mark.parametrize(
    "text",
    [
        "Use `new_name` instead of `old_name`.",
        "We replaced `old_name` with `new_name`.",
        "`old_name` was replaced by `new_name`.",
        "Never call `new_name` without the lock.",
        "Never remove `new_name`.",
        "Avoid floats in `new_name`.",
    ],
)
def test_a_name_that_is_wanted_stays(text):
    assert "new_name" in without_rejections(text)


@pytest.mark.parametrize(
    "text", ["Keeping `old_name` was rejected.", "Alternatives:\n\n- `other`\n- `old_name`"]
)
def test_only_the_way_that_was_not_taken_is_blanked(text):
    kept = without_alternatives(f"Call `new_name`.\n\n{text}")
    assert kept.split() == ["Call", "`new_name`."]


@given(st.lists(st.sampled_from(["avoid ", "`a`", "a/b.c", ", ", "tried", ":\n", "- ", "\n\n"])))
def test_blanking_rejections_keeps_every_offset(pieces):
    text = "".join(pieces)
    assert all(new in (old, " ") for old, new in zip(text, without_rejections(text)))
    assert len(without_rejections(text)) == len(text)
