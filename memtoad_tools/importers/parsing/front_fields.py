"""Front matter that was written by hand.

It is often not YAML (`globs: *.ts`), or YAML that would lose words (`title: Fixed in PR #12`), so
each field is read on its own, and only a quoted value is left to the YAML parser.
"""

import re
import textwrap

import yaml

from memtoad.text.lines import one_line
from memtoad.text.markdown import split_front_matter
from memtoad_tools.importers.parsing.fields import LooseFields, as_list, as_text

_FIELD_START = re.compile(r"^(\w[\w -]*):", re.M)
_ITEM_START = re.compile(r"^-(?: +|$)", re.M)
_BLOCK_MARK = re.compile(r"\A[|>][+-]?\s*\n")
# Up to the next comma outside quotes and braces: `*.{ts,tsx}` is one pattern.
_LISTED = re.compile(r"""\s*("[^"]*"|'[^']*'|(?:\{[^{}]*\}|[^,\n])+)""")


def split_fields(text: str) -> tuple[LooseFields, str]:
    """Return a document's fields, each a text or a list of texts, and its body."""
    document = split_front_matter(text)
    above, *parts = _FIELD_START.split(document.fields)
    written = {"front matter": above}
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        written[name] = written.get(name, "") + value  # a repeated field keeps both values
    return LooseFields({name: _value(value) for name, value in written.items()}), document.body


def as_items(value: object) -> list[str]:
    """Read a list, or a text with commas, or a list of such texts."""
    items = []
    for text in as_list(value):
        items += _between_commas(as_text(text))
    return items


def _value(written: str) -> str | list[str]:
    text = textwrap.dedent(written).strip()
    if _ITEM_START.match(text):
        return [_scalar(item) for item in _ITEM_START.split(text)[1:]]
    if text.startswith("[") and text.endswith("]"):
        return _between_commas(text[1:-1])
    return _scalar(_BLOCK_MARK.sub("", text))


def _between_commas(text: str) -> list[str]:
    items = [_scalar(item) for item in _LISTED.findall(text)]
    return [item for item in items if item]


def _scalar(written: str) -> str:
    text = one_line(written)
    if not text.startswith(("'", '"')):
        return text
    try:
        value = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return text
    return value if isinstance(value, str) else text
