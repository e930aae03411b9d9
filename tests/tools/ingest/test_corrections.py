import pytest

from memtoad_tools.ingest.corrections import correction
from tests.tools.ingest.transcripts import ran


def test_the_reason_for_rejecting_a_call_is_a_correction(rules):
    refusal = "The user doesn't want to proceed. To tell you how, the user said:\nuse pnpm, not npm"
    assert rules(*ran("npm i", refusal)) == ["Use pnpm, not npm."]


@pytest.mark.parametrize(
    "message",
    [
        "No problem, carry on with the tests.",
        "No, thanks.",
        "Don't worry about the failing build.",
        "Never mind, I found the config file.",
        "Why do we always restart the worker?",
        "Now add a settings page.",
        "<command-name>/clear</command-name> never use this",
    ],
)
def test_ordinary_talk_is_not_a_correction(message):
    assert correction(message, "", replying=True) is None
