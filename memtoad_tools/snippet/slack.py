"""Keeping someone's text from acting as Slack markup."""

import html
import re

from memtoad.text.lines import cut

_JOINER = "\u2060"  # invisible, and it stops a name from being read as a mention
_CODE = re.compile(r"(`[^`]+`)")
# The lengths are bounded so that a line full of markers is still read in linear time.
_EMPHASIS = re.compile(r"(?<![^\W_])([*_~])(?=\S).{1,500}?\1(?![^\W_]|\1)")
_MENTION = re.compile(r"(?<![\w/])@(?=\w)")


def as_text(line: str) -> str:
    """Return one line that mentions nobody, disguises no link and styles nothing.

    Slack has no escape for `*`, `_` and `~`, so a stretch that they would style becomes code.
    """
    pieces = _CODE.split(re.sub("`+", "`", line))
    pieces[::2] = [prose.replace("`", "ˋ") for prose in pieces[::2]]
    # Markers inside code do nothing, but a pair around code still styles it.
    masked = "".join("\0" * len(p) if index % 2 else p for index, p in enumerate(pieces))
    edges = [edge for found in _EMPHASIS.finditer(masked) for edge in found.span()]
    pieces = cut("".join(pieces), edges)
    pieces[1::2] = [f"`{styled.replace('`', '')}`" for styled in pieces[1::2]]
    joined = "".join(pieces).replace("``", "` `")
    return _MENTION.sub(f"@{_JOINER}", html.escape(joined, quote=False))
