"""What every tool shares: a published schema, and one clear message for bad arguments."""

import json
from abc import abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from memtoad.errors import UsageError
from memtoad.project import Project
from memtoad.text.secrets import find_secret

_PROBLEMS_SHOWN = 5
_LONGEST_NAME = 40  # enough to recognise a mistyped argument
_PROBLEMS = {"missing": "is required", "extra_forbidden": "is not an argument of this tool"}


class Tool(BaseModel):
    """One call. The fields are the arguments, and the docstring is what the agent reads."""

    # An argument that was silently ignored could be text that the agent believes is saved.
    model_config = ConfigDict(extra="forbid")
    read_only: ClassVar[bool] = True

    @abstractmethod
    def run(self, project: Project, folder: str) -> str:
        """Return the answer for an agent that works in `folder`."""

    @classmethod
    def description(cls) -> str:
        """Return what the tool is for."""
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        """Return the arguments' JSON Schema."""
        schema = cls.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            part.pop("title", None)
        schema.pop("description", None)
        return schema

    @classmethod
    def parse(cls, arguments: dict[str, Any]) -> Self:
        """Check a call. Clients send null for what they leave out, and some send lists as JSON."""
        known = cls.input_schema()["properties"]
        given = {name: value for name, value in arguments.items() if value is not None}
        for name, value in given.items():
            is_list = name in known and known[name].get("type") == "array"
            if is_list and isinstance(value, str) and value.startswith("["):
                with suppress(ValueError, RecursionError):  # it only looked like JSON
                    given[name] = json.loads(value)
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [_problem(details) for details in error.errors()]
            raise UsageError(
                f"{'; '.join(problems[:_PROBLEMS_SHOWN])}. Correct that and call again. "
                f"The arguments are: {', '.join(known)}."
            ) from None


def _problem(details: ErrorDetails) -> str:
    """Name the argument but never its value, which may be a secret."""
    name = ".".join(map(str, details["loc"]))
    shown = "One name" if find_secret(name) else f"`{name[:_LONGEST_NAME]}`"
    if details["type"] in _PROBLEMS:
        return f"{shown} {_PROBLEMS[details['type']]}"
    return f"{shown} {details['msg'].removeprefix('Input ')}"  # as in "Input should be a list"
