import pytest

from tests.tools.ingest.transcripts import TRACE, ran


@pytest.mark.parametrize(
    ("steps", "rule"),
    [
        (
            [*ran("python a.py", "python: not found"), *ran("python3 a.py")],
            "Run `python3 a.py`, not `python a.py`.",
        ),
        (
            [*ran("cd /shop && pytest", TRACE), *ran("ls"), *ran("PORT=1 pytest")],
            "Run `PORT=1 pytest`, not `pytest`.",
        ),
        (
            [*ran("npm test", "jest: not found"), *ran("npm install"), *ran("npm test")],
            "When `npm test` fails with `jest: not found`, first run `npm install`.",
        ),
    ],
)
def test_a_command_that_was_mended_becomes_a_lesson(rules, steps, rule):
    assert rules(*steps) == [rule]
