"""The questions, the suggestions and the dialogue."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from memtoad.errors import UsageError
from memtoad.project import Project
from memtoad_tools.wizard import dialogue
from memtoad_tools.wizard.questions import parse_data, read_questions
from memtoad_tools.wizard.survey import Survey, survey
from tests.support import SOURCE

QUESTIONS = read_questions(SOURCE)
DOWN = "\x1b[B"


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


def test_the_mode_follows_the_people_and_components_their_manifests(repo):
    def commit_as(author):
        repo.git("commit", "-q", "--allow-empty", "-m", "Work", f"--author={author}")

    for name in ("web/app/package.json", "api/go.mod", "tests/data/go.mod", "pyproject.toml"):
        repo.write(name, "")
    commit_as("Test <test@home.example>")
    commit_as("dependabot[bot] <bot@example.com>")
    assert survey(Project.at(str(repo.root))) == Survey(1, ["api", "web/app"])
    commit_as("Other <other@example.com>")
    assert survey(Project.at(str(repo.root))).mode == "hybrid"


def answered(keys, names):
    defaults = {"project_name": "shop", "gitignore_mode": "shared", "more_options": False}
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        pipe.send_text(keys)
        questions = [QUESTIONS[name] for name in names]
        return dialogue.ask(questions, {**defaults, "components": []}, Survey(1, ["api", "web"]))


def test_only_the_name_and_mode_are_asked_unless_more_is_wanted():
    assert answered("\r\r\r", QUESTIONS) == {
        "project_name": "shop",
        "gitignore_mode": "shared",
        "more_options": False,
    }


def test_found_components_are_offered_beside_others():
    keys = f"y\r{DOWN} {DOWN} \rtools/cli\r"
    assert answered(keys, ["more_options", "components"])["components"] == ["web", "tools/cli"]
