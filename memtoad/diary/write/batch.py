"""Checking a `save` batch against its published schema, before anything is written."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import Any

from memtoad import build, files
from memtoad.diary.read.links import SLUG
from memtoad.errors import MemtoadError
from memtoad.text import dates
from memtoad.text.secrets import find_secret

Batch = dict[str, Any]  # as JSON gives it; `changes` turns it into typed values
ENTRY_LIMIT = 64 * 1024  # bytes; an entry is shown whole, so it has to fit a model's context
_SHOWN_NAME = 40  # enough to recognise a mistyped field
_UNWRITABLE = r"[\0\ud800-\udfff]"  # git takes a NUL for binary, and half a surrogate has no UTF-8
_TYPES = {"object": dict, "array": list, "string": str, "boolean": bool}
_WANTED = {"object": "an object", "array": "a list", "string": "text", "boolean": "true or false"}


class BatchError(MemtoadError):
    """A refusal of one place in a batch, such as `lessons[2].why`, or with no place of it all."""

    def __init__(self, code: str, at: str, problem: str) -> None:
        super().__init__(code, f"{at or 'The batch'} {problem}")
        self.at = at
        self.problem = problem


@cache
def schema() -> dict[str, Any]:
    """Return the batch's JSON Schema."""
    return dict(json.loads(build.resource("diary/write/batch.schema.json")))


def parse_batch(data: bytes) -> Any:
    """Decode a batch as it arrives on standard input."""
    if len(data) > files.FILE_LIMIT:
        raise MemtoadError("too_large", "The batch is over the 50 MB limit. Save it in parts.")
    try:
        # Given bytes, json also reads a BOM and the UTF-16 that PowerShell pipes.
        return json.loads(data, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})"
    except UnicodeDecodeError:
        problem = "is not UTF-8 text"
    except (RecursionError, ValueError):
        problem = "is nested too deeply or holds an endless number"
    raise _invalid("", problem)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated field, of which json would keep the last without a word."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _invalid("", "has the same field twice in one object; join the two")
    return found


def validate(batch: Any) -> None:
    """Refuse a batch that is malformed, too large or holds a secret."""
    allow_secrets = isinstance(batch, dict) and batch.get("allow_secrets") is True
    _check(batch, schema(), "", allow_secrets)
    for name in ("decisions", "lessons", "amend"):
        for index, entry in enumerate(batch.get(name, ())):
            _check_entry(entry, f"{name}[{index}]")


def _check(value: Any, rule: dict[str, Any], at: str, allow_secrets: bool) -> None:
    """Apply the few keywords that our schema uses. The standard library has no validator."""
    while "$ref" in rule:
        rule = schema()["$defs"][rule["$ref"].rpartition("/")[2]]
    if "allOf" in rule:
        for part in rule["allOf"]:
            _check(value, part, at, allow_secrets)
    elif not isinstance(value, _TYPES[rule["type"]]):
        raise _invalid(at, f"must be {_WANTED[rule['type']]}")
    elif isinstance(value, dict):
        _check_fields(value, rule, at, allow_secrets)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check(item, rule["items"], f"{at}[{index}]", allow_secrets)
    elif isinstance(value, str):
        _check_text(value, rule, at, allow_secrets)


def _check_fields(value: Batch, rule: dict[str, Any], at: str, allow_secrets: bool) -> None:
    for name, item in value.items():
        if name not in rule["properties"]:
            shown = f" '{name[:_SHOWN_NAME]}'"
            if find_secret(name):  # an error ends up in logs and transcripts
                shown = ""
            known = ", ".join(rule["properties"])
            raise _invalid(at, f"has an unknown field{shown} (known: {known})")
        _check(item, rule["properties"][name], f"{at}.{name}".lstrip("."), allow_secrets)
    for name in rule.get("required", ()):
        if name not in value:
            raise _invalid(at, f"needs the field '{name}'")


def _check_text(text: str, rule: dict[str, Any], at: str, allow_secrets: bool) -> None:
    if re.search(_UNWRITABLE, text):
        raise _invalid(at, "holds a NUL or a broken character; remove it")
    require_entry_size(text, at)
    if not allow_secrets and (kind := find_secret(text)):
        raise BatchError(
            "secret",
            at,
            f"looks like it holds {kind}, and the diary gets committed. Say where the secret "
            "is kept instead. If it is not one, save with --allow-secrets.",
        )
    # In JSON Schema `$` is the very end. Python's also matches before a last line break.
    pattern = rule.get("pattern", "").replace("$", r"\Z")
    if not re.search(pattern, text):
        raise _invalid(at, f"must be {rule['title']}")
    # The schema's pattern cannot tell letters from symbols beyond ASCII.
    if at.endswith(("slug", "rename")) and not re.fullmatch(SLUG, text):
        raise _invalid(at, f"must be {rule['title']}")
    if at.endswith(".date") and not dates.read_date(text).month:
        raise _invalid(at, "is not a clear date; write it as 2026-03-02 or March 2026")


def _check_entry(entry: Batch, at: str) -> None:
    if entry.get("replace") and "slug" not in entry:
        raise _invalid(at, "needs the slug of the entry to replace")
    if "text" in entry and "rule" in entry:
        raise _invalid(at, "has both text and rule, which are one field; give one")
    for name in ("forbid", "forbid_command"):
        try:
            re.compile(entry.get(name, ""))
        except (re.error, OverflowError, RecursionError) as error:
            raise _invalid(f"{at}.{name}", f"is not a valid regular expression ({error})") from None


def require_entry_size(text: str, at: str) -> None:
    """Refuse text past the limit for one entry."""
    if len(text.encode()) > ENTRY_LIMIT:
        raise BatchError("too_large", at, "is over the 64 KB limit for an entry. Shorten it.")


def _invalid(at: str, problem: str) -> BatchError:
    advice = "Nothing was saved; `save --schema` shows the format."
    return BatchError("invalid_batch", at, f"{problem}. {advice}")
