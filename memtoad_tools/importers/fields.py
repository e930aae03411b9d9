"""Reading JSON-like values that nothing validated, where any field may have any type."""

import datetime
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

_DEPTH = 20


class Fields:
    """An object whose known fields are taken out one by one, which leaves the unknown ones."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.rest = dict(values)

    def take(self, *names: str) -> Any:
        """Remove and return the first field with a value. `createdat` also finds `created_at`."""
        for name in names:
            for key in [key for key in self.rest if bare_key(key) == name]:
                if (value := self.rest.pop(key)) not in (None, "", [], {}):
                    return value
        return None

    def drop(self, *names: str) -> None:
        """Remove the other tool's bookkeeping."""
        self.rest = {key: value for key, value in self.rest.items() if bare_key(key) not in names}

    def text(self, *names: str) -> str:
        """Take a field as text."""
        return as_text(self.take(*names))

    def date(self, *names: str) -> str:
        """Take a field as a date, turning Unix times and `20260302` into ISO dates."""
        text = self.text(*names)
        if re.fullmatch(r"\d{10}(?:\d{3})?(?:\.\d+)?", text):
            return datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC).date().isoformat()
        return re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)", r"\1-\2-\3", text)

    def tags(self) -> list[str]:
        """Take the tags: a list, a list as JSON text, or words between commas."""
        value = self.take("tags")
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                value = json.loads(value) if value.lstrip().startswith(("[", "null")) else value
        items = value.split(",") if isinstance(value, str) else as_list(value)
        return [tag for item in items if (tag := as_text(item))]

    def lines(self) -> list[str]:
        """Return each field that is left as `name: value`."""
        return [f"{key}: {text}" for key, value in self.rest.items() if (text := as_text(value))]

    def after(self, text: str) -> str:
        """Return `text`, followed by the fields that are left."""
        return paragraphs(text, "\n".join(self.lines()))


def bare_key(key: str) -> str:
    """Reduce a field's name to its letters and digits."""
    return re.sub(r"[\W_]", "", key.casefold())


def as_text(value: Any, depth: int = 0) -> str:
    """Write any value for a person to read. Empty values give nothing."""
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, list | dict) or depth > _DEPTH:
        return str(value).strip()
    if isinstance(value, list):
        text = ", ".join(filter(None, (as_text(item, depth + 1) for item in value)))
    else:
        pairs = ((key, as_text(item, depth + 1)) for key, item in value.items())
        text = "; ".join(f"{key}: {item}" for key, item in pairs if item)
    return f"({text})" if depth and text and len(value) > 1 else text


def as_list(value: Any) -> list[Any]:
    """Read a list, where a single value may stand for a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_fields(value: Any, name: str) -> Fields:
    """Read an object, where a plain value may stand for its main field."""
    return Fields(value if isinstance(value, dict) else {name: value})


def paragraphs(*texts: str) -> str:
    """Join the texts that are not empty."""
    return "\n\n".join(filter(None, texts))
