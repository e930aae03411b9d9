import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import UsageError
from memtoad_tools.wizard.questions import parse_data, read_questions
from tests.support import SOURCE

QUESTIONS = read_questions(SOURCE)


@pytest.mark.parametrize(
    ("pair", "answer"),
    [
        ("commit_gate=OFF", {"commit_gate": "off"}),
        ("git-hook=yes", {"git_hook": True}),
        ("components=api, web/app,", {"components": ["api", "web/app"]}),
        ("components=[2024, no]", {"components": ["2024", "no"]}),
        ("components=", {"components": []}),
        ("extra_docs=*.rst", {"extra_docs": ["*.rst"]}),
        ("project_name=a=b: c", {"project_name": "a=b: c"}),
    ],
)
def test_answers_are_read_as_people_type_them(pair, answer):
    assert parse_data([pair], QUESTIONS) == answer


@pytest.mark.parametrize("pair", ["recall", "git_hook=maybe", "components=[a", "refusal=x"])
def test_a_bad_answer_is_wrong_usage(pair):
    with pytest.raises(UsageError):
        parse_data([pair], QUESTIONS)


@given(st.sampled_from(sorted(QUESTIONS)), st.text() | st.text("[]{}:,*&!'a \n"))
def test_any_answer_is_read_or_refused(name, text):
    with contextlib.suppress(UsageError):
        assert isinstance(parse_data([f"{name}={text}"], QUESTIONS)[name], str | bool | list)
