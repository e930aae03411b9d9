"""Reading the JSON files that people write by hand: the fold mapping and the scope file."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator

from memtoad.errors import MemtoadError

# Pydantic's own messages name Python types, which mean nothing to someone who wrote JSON.
_PROBLEMS = {
    "missing": "is missing",
    "too_short": "is empty",
    "model_type": "has to be an object",
    "dict_type": "has to be an object",
    "list_type": "has to be a list of strings",
    "string_type": "has to be a string",
}


def lower_case_keys(value: object) -> object:
    """Let an object's keys be written in any letter case."""
    if not isinstance(value, dict):
        return value
    return {name.strip().lower(): item for name, item in value.items()}


def _as_list(value: object) -> object:
    """One string counts as a list of one, and a blank string as none."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list):
        return items
    return [item for item in items if not isinstance(item, str) or item.strip()]


Strings = Annotated[list[str], BeforeValidator(_as_list)]


class HandWritten(BaseModel, frozen=True, str_strip_whitespace=True):
    """An object whose keys may have any letter case. A null is like a key that is left out."""

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, value: object) -> object:
        fields = lower_case_keys(value)
        if not isinstance(fields, dict):
            return fields
        return {name: item for name, item in fields.items() if item is not None}


_Model = TypeVar("_Model", bound=HandWritten)


@dataclass(frozen=True)
class JsonInput:
    """One file. Its errors have this `code`, and name the file, the field and an `example`."""

    name: str
    code: str
    example: str

    def parse(self, model: type[_Model], data: bytes) -> _Model:
        """Read the whole file."""
        if not data.strip():
            raise self.error("it is empty")
        try:
            # Pydantic's parser would let a repeated key replace the first one in silence.
            value = json.loads(data, object_pairs_hook=self._unique)
            json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair is not text
        except json.JSONDecodeError as error:
            raise self.error(f"line {error.lineno} is not JSON ({error.msg})") from None
        except (ValueError, RecursionError):
            raise self.error("it is not JSON text in UTF-8") from None
        return self.validate(model, value)

    def validate(self, model: type[_Model], value: object, *at: str) -> _Model:
        """Read the part of the file that the keys `at` lead to."""
        try:
            return model.model_validate(value)
        except ValidationError as error:
            first = error.errors()[0]
        field = ".".join(map(str, [*at, *first["loc"]])) or "the top level"
        problem = _PROBLEMS.get(first["type"], f"is not valid ({first['msg']})")
        raise self.error(f"{field} {problem}")

    def error(self, cause: str) -> MemtoadError:
        """Return the refusal, with an example of the right shape."""
        return MemtoadError(self.code, f"{self.name}: {cause}. Write it like {self.example}")

    def _unique(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found:
                raise self.error(f"'{name}' is given twice")
            found[name] = value
        return found
