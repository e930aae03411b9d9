from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from memtoad_tools.wizard import dialogue
from memtoad_tools.wizard.questions import read_questions
from memtoad_tools.wizard.survey import Survey
from tests.support import SOURCE

QUESTIONS = read_questions(SOURCE)
DOWN = "\x1b[B"


def answered(keys, names, agents=("claude",)):
    defaults = {"project_name": "shop", "gitignore_mode": "shared", "more_options": False}
    defaults["leave_no_trace"] = False
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        pipe.send_text(keys)
        questions = [QUESTIONS[name] for name in names]
        found = Survey(1, ["api", "web"], list(agents))
        return dialogue.ask(
            questions, {**defaults, "components": [], "agents": found.agents}, found
        )


def test_only_the_name_and_mode_are_asked_unless_more_is_wanted():
    assert answered("\r\r\r", QUESTIONS) == {
        "project_name": "shop",
        "gitignore_mode": "shared",
        "more_options": False,
    }


def test_found_components_are_offered_beside_others():
    keys = f"y\r{DOWN} {DOWN} \rtools/cli\r"
    assert answered(keys, ["more_options", "components"])["components"] == ["web", "tools/cli"]


def test_private_mode_asks_whether_to_leave_no_trace():
    assert answered(f"{DOWN}\ry\r", ["gitignore_mode", "leave_no_trace"])["leave_no_trace"] is True


def test_agents_that_were_seen_are_offered_without_more_options():
    answers = answered("\r\r", ["more_options", "agents"], ["claude", "codex"])
    assert answers["agents"] == ["claude", "codex"]
