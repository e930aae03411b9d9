"""The template's questions, and answers given on the command line."""

import difflib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from memtoad.errors import UsageError

Answers = dict[str, Any]
MORE = "more_options"
MODE = "gitignore_mode"
AGENTS = "agents"
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


@dataclass(frozen=True)
class Question:
    """`choices` maps labels to values. An `advanced` question sits behind "more options"."""

    name: str
    type: str
    help: str
    choices: dict[str, str]
    advanced: bool
    private_only: bool

    def parse(self, text: str) -> str | bool | list[str]:
        """Read an answer, or raise ValueError with what is wanted instead."""
        word = text.strip().lower()
        if self.choices:
            if word not in self.choices.values():
                raise ValueError(f"choose one of {', '.join(self.choices.values())}")
            return word
        if self.type == "bool":
            if word not in _TRUTH:
                raise ValueError("answer true or false")
            return _TRUTH[word]
        if self.type == "yaml":
            return as_list(text)
        if not word or len(text.strip().splitlines()) > 1:
            raise ValueError("give one line of text")
        return text.strip()


def as_list(value: object) -> list[str]:
    """Read `a,b`, `[a, b]` or a list. Every item stays text, even `2024` or `no`."""
    wanted = 'give a list, such as a,b or [a, "*.b"]'
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = yaml.load(value, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            raise ValueError(wanted) from None
    if not isinstance(value, list | dict):
        value = str(value or "").split(",")
    if isinstance(value, dict) or any(isinstance(item, list | dict) for item in value):
        raise ValueError(wanted)
    return [text for item in value if (text := str(item).strip())]


def read_questions(template: Path) -> dict[str, Question]:
    """Return what the template asks, in order. Computed answers have no help text."""
    settings = yaml.safe_load((template / "copier.yml").read_bytes())
    questions = {}
    for name, details in settings.items():
        if isinstance(details, dict) and "help" in details:
            questions[name] = Question(
                name=name,
                type=details.get("type", "str"),
                help=details["help"],
                choices=details.get("choices", {}),
                advanced=MORE in str(details.get("ask")),
                private_only=f"{MODE} == 'private'" in str(details.get("ask")),
            )
    return questions


def parse_data(pairs: list[str], questions: dict[str, Question]) -> Answers:
    """Read `-d KEY=VALUE` options. Copier itself would ignore a misspelt key."""
    answers: Answers = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        name = key.strip().lower().replace("-", "_")
        if not equals:
            raise UsageError(f"-d {pair[:60]} has no value. Write it as -d KEY=VALUE.")
        if name not in questions:
            near = difflib.get_close_matches(name[:60], questions, 1)
            advice = f"Did you mean {near[0]}?" if near else f"Use {', '.join(questions)}."
            raise UsageError(f"-d {key[:60]}: there is no such question. {advice}")
        try:
            answers[name] = questions[name].parse(text)
        except ValueError as error:
            raise UsageError(f"-d {name} cannot be {text[:60]!r}: {error}.") from None
    return answers
