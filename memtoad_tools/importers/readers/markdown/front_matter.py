"""Front matter that was written by hand, and what its fields state.

It is often not YAML (`globs: *.ts`), or YAML that would lose words (`title: Fixed in PR #12`), so
each field is read on its own, and only a quoted value is left to the YAML parser.
"""

import re
import textwrap
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import yaml

from memtoad.text.lines import one_line
from memtoad.text.markdown import split_front_matter
from memtoad_tools.importers.readers.fields import bare_key
from memtoad_tools.importers.records import clear_date

Role = Literal["applies_to", "when", "tags", "date", "title", "why", "setting", "text"]

_PATHS = r"paths?|globs?|appl(?:y|ies)to|filematch(?:patterns?)?|(?:file|path)(?:pattern|glob)s?"
_PERHAPS_PATHS = r"scopes?|files?|includes?|patterns?|(?:affected|related)(?:files|paths)"
_ROLES: dict[Role, str] = {
    "when": r"description|(?:read|use|load|appl(?:y|ies))?when(?:to(?:use|read|apply))?"
    r"|triggers?|symptoms?",
    "tags": r"tags?|keywords",
    "date": r"date|created(?:at|on|date)?|datesolved|solveddate",
    "title": r"title|name",
    "why": r"rootcause|why|rationale|reason",
}
_MODES = r"always(?:_on)?|glob|manual|model_decision|filematch|auto|true|false"
_FIELD_START = re.compile(r"""["']?(\w[\w -]*?)["']? *[:=]""")
_GROUP = re.compile(r"(?im)^((?:scope|match|triggers?|metadata):) *\n( +\w+:.*(?:\n +.*)*)")
_ITEM_START = re.compile(r"^-(?: +|$)", re.M)
_BLOCK_MARK = re.compile(r"\A[|>][+-]?\s*\n")
# Up to the next comma outside quotes and braces: `*.{ts,tsx}` is one pattern.
_LISTED = re.compile(r"""\s*("[^"]*"|'[^']*'|(?:\{[^{}]*\}|[^,\n])+)""")


@dataclass(frozen=True)
class Field:
    """A key with its value, or with each item of its list."""

    key: str
    lines: range
    values: list[str]
    role: Role


def read_front_matter(text: str) -> tuple[list[Field], int]:
    """Return the fields, and the number of lines that stand above the body."""
    front = split_front_matter(text).front.rstrip("\n")
    # The fields below `scope:` and its like count as the file's own.
    lines = _GROUP.sub(lambda found: f"{found[1]}\n{textwrap.dedent(found[2])}", front).split("\n")
    keys = {at: found[1] for at, line in enumerate(lines) if (found := _FIELD_START.match(line))}
    # Without a field, or with a heading, the two `---` are dividers with entries between them.
    if not keys or "\n## " in front:
        return [], 0
    fields = []
    for start, end in pairwise([*keys, len(lines) - 1]):
        values = _values(_FIELD_START.sub("", "\n".join(lines[start:end]), count=1))
        role = _role(bare_key(keys[start]), values)
        fields.append(Field(keys[start], range(start + 1, end + 1), values, role))
    return fields, len(lines)


def listed(values: list[str]) -> list[str]:
    """Split each value at its commas."""
    items = [_scalar(item).strip("`") for value in values for item in _LISTED.findall(value)]
    return [item for item in items if item]


def are_paths(items: list[str]) -> bool:
    """Tell `src/**` and `app.py` from a scope such as `backend` or `all of src/`."""
    return any(re.search(r"[*/]|\.[a-z]", item) for item in items) and " " not in "".join(items)


def _role(key: str, values: list[str]) -> Role:
    value = " ".join(values)
    is_mode = key in ("alwaysapply", "trigger", "inclusion") and re.fullmatch(_MODES, value.lower())
    if not value or is_mode:
        return "setting"
    if re.fullmatch(f"{_PATHS}|{_PERHAPS_PATHS}|triggers?", key) and are_paths(listed(values)):
        return "applies_to"
    if re.fullmatch(_PATHS, key) and not key.startswith("applies"):  # that one is often prose
        return "applies_to"
    role: Role = next((role for role, keys in _ROLES.items() if re.fullmatch(keys, key)), "text")
    is_category = role == "why" and " " not in value  # `logic_error` explains nothing
    return "text" if is_category or (role == "date" and not clear_date(value)) else role


def _values(written: str) -> list[str]:
    text = textwrap.dedent(re.sub(r"(?m)^[ \t]*# .*", "", written)).strip()
    if _ITEM_START.match(text):
        values = [_scalar(item) for item in _ITEM_START.split(text)]
    elif inline := re.fullmatch(r"(?s)\[(.*)\](?: +# .*)?", text):
        values = [_scalar(item) for item in _LISTED.findall(inline[1])]
    elif _BLOCK_MARK.match(text) and are_paths(text.split()[1:]):
        values = text.split()[1:]
    else:
        values = [_scalar(_BLOCK_MARK.sub("", text))]
    return [value for value in values if value not in ("", "null", "~")]


def _scalar(written: str) -> str:
    text = one_line(written)
    if not text.startswith(("'", '"')):
        return re.sub(r"^(\S*[*/]\S*) # .*", r"\1", text)  # a comment after a pattern
    try:
        value = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return text
    return value if isinstance(value, str) else text
