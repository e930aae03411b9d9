"""Reading JSON-like values that nothing validated, where any field may have any type.

Models write these stores, and keep to no schema. So nothing is rejected here, as a validating
library would: a value of any shape becomes text, and an unknown field stays with its record.
"""

import datetime
import json
import re
from collections.abc import Mapping
from contextlib import suppress

_DEEPEST_NESTING = 20  # far beyond any real store, and well within Python's recursion limit
_UNIX_TIME = re.compile(r"(?P<seconds>\d{10})(?:\d{3})?(?:\.\d+)?")  # perhaps with milliseconds
_COMPACT_DATE = re.compile(r"^((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)")  # 20260302


class LooseFields:
    """An object whose known fields are taken out one by one, which leaves the unknown ones."""

    def __init__(self, value: object, main_field: str = "") -> None:
        # A plain value may stand for the object's main field.
        self.rest = dict(value) if isinstance(value, dict) else {main_field: value}

    def take(self, *names: str) -> object:
        """Remove and return the first field with a value. `createdat` also finds `created_at`."""
        for name in names:
            spellings = [key for key in self.rest if bare_key(key) == name]
            for key in spellings:
                value = self.rest.pop(key)
                if value not in (None, "", [], {}):  # 0 and false are values
                    return value
        return None

    def drop(self, *names: str) -> None:
        """Remove the other tool's bookkeeping."""
        self.rest = {key: value for key, value in self.rest.items() if bare_key(key) not in names}

    def text(self, *names: str) -> str:
        """Take a field as text."""
        return as_text(self.take(*names))

    def date(self, *names: str) -> str:
        """Take a field as a written date, turning Unix times and `20260302` into ISO dates."""
        text = self.text(*names)
        if unix_time := _UNIX_TIME.fullmatch(text):
            moment = datetime.datetime.fromtimestamp(int(unix_time["seconds"]), datetime.UTC)
            return moment.date().isoformat()
        return _COMPACT_DATE.sub(r"\1-\2-\3", text)

    def tags(self) -> list[str]:
        """Take the tags: a list, a list as JSON text, or words between commas."""
        value = self.take("tags")
        if isinstance(value, str) and value.lstrip().startswith(("[", "null")):
            with suppress(ValueError, RecursionError):  # it only looked like JSON
                value = json.loads(value)
        items = value.split(",") if isinstance(value, str) else as_list(value)
        return [tag for tag in map(as_text, items) if tag]

    def lines(self) -> list[str]:
        """Return each field that is left as `name: value`."""
        return _named_texts(self.rest, depth=0)

    def after(self, text: str) -> str:
        """Return `text`, followed by the fields that are left."""
        return paragraphs(text, "\n".join(self.lines()))


def bare_key(key: str) -> str:
    """Reduce a field's name to its letters and digits."""
    return re.sub(r"[\W_]", "", key.casefold())


def as_text(value: object, depth: int = 0) -> str:
    """Write any value for a person to read. Empty values give nothing."""
    if value is None:
        return ""
    if isinstance(value, bytes):  # a BLOB from SQLite
        return value.decode(errors="replace").strip()
    if isinstance(value, bool):  # as JSON spells it
        return str(value).lower()
    if not isinstance(value, list | dict) or depth > _DEEPEST_NESTING:
        return str(value).strip()
    if isinstance(value, list):
        items = [as_text(item, depth + 1) for item in value]
        text = ", ".join(filter(None, items))
    else:
        text = "; ".join(_named_texts(value, depth + 1))
    if depth and text and len(value) > 1:  # or its items would run into those around it
        return f"({text})"
    return text


def _named_texts(values: Mapping[str, object], depth: int) -> list[str]:
    return [f"{name}: {text}" for name, value in values.items() if (text := as_text(value, depth))]


def as_list(value: object) -> list[object]:
    """Read a list, where a single value may stand for a list of one."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def paragraphs(*texts: str) -> str:
    """Join the texts that are not empty."""
    return "\n\n".join(filter(None, texts))
