"""JSON that a host wrote. Hosts change, so a field of the wrong type reads as empty."""

from __future__ import annotations


class Payload:
    """A JSON object, read field by field."""

    def __init__(self, value: object) -> None:
        self._fields: dict[str, object] = value if isinstance(value, dict) else {}

    def names(self) -> list[str]:
        """Return the names of all fields."""
        return list(self._fields)

    def has_text(self, name: str) -> bool:
        """Tell an empty text from a missing one."""
        return isinstance(self._fields.get(name), str)

    def text(self, name: str) -> str:
        """Return a text field."""
        value = self._fields.get(name)
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> float | None:
        """Return a number field."""
        value = self._fields.get(name)
        return value if isinstance(value, (int, float)) else None

    def flag(self, name: str) -> bool:
        """Say whether a field is set."""
        return bool(self._fields.get(name))

    def part(self, name: str) -> Payload:
        """Return an object field."""
        return Payload(self._fields.get(name))

    def parts(self, name: str) -> list[Payload]:
        """Return a field that lists objects."""
        value = self._fields.get(name)
        return [Payload(item) for item in value] if isinstance(value, list) else []
