"""Reading the JSON files that people write by hand: the fold mapping and the scope file."""

import json
from typing import Any

from memtoad.errors import MemtoadError


class JsonInput:
    """One file's top-level object, with errors that name the file and the field."""

    def __init__(self, data: bytes, name: str, code: str, example: str) -> None:
        self._name, self._code, self._example = name, code, example
        try:
            value = json.loads(data, object_pairs_hook=self._unique)
            json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair is not text
        except json.JSONDecodeError as error:
            cause = f"line {error.lineno} is not JSON ({error.msg})"
            raise self.error(cause if data.strip() else "it is empty") from None
        except (ValueError, RecursionError):
            raise self.error("it is not JSON text in UTF-8") from None
        self.top = self.fields(value, "the top level")

    def _unique(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found:
                raise self.error(f"'{name}' is given twice")
            found[name] = value
        return found

    def error(self, cause: str) -> MemtoadError:
        """Return the refusal, with an example of the right shape."""
        return MemtoadError(self._code, f"{self._name}: {cause}. Write it like {self._example}")

    def table(self, value: object, at: str) -> dict[str, Any]:
        """Return an object whose keys are the user's own names."""
        if not isinstance(value, dict):
            raise self.error(f"{at} has to be an object")
        return value

    def fields(self, value: object, at: str) -> dict[str, Any]:
        """Return an object whose keys are ours, in lower case."""
        return {name.strip().lower(): item for name, item in self.table(value, at).items()}

    def text(self, value: object, at: str) -> str:
        """Return an optional string."""
        if not isinstance(value, str | None):
            raise self.error(f"{at} has to be a string")
        return (value or "").strip()

    def texts(self, value: object, at: str) -> list[str]:
        """Return an optional list of strings. One string counts as a list of one."""
        items = [value] if isinstance(value, str) else [] if value is None else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise self.error(f"{at} has to be a list of strings")
        return [item.strip() for item in items if item.strip()]
