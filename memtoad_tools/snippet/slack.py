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
    quoted = _quote_emphasis(_pair_backticks(line))
    return _MENTION.sub(f"@{_JOINER}", html.escape(quoted, quote=False))


def _pair_backticks(line: str) -> str:
    """Leave only backticks that enclose a code span. A stray one becomes a look-alike."""
    pieces = _CODE.split(re.sub("`+", "`", line))  # prose and code, in turns
    pieces[::2] = [prose.replace("`", "ˋ") for prose in pieces[::2]]
    return "".join(pieces)


def _quote_emphasis(line: str) -> str:
    # Markers inside code do nothing, but a pair around code still styles it.
    masked = _CODE.sub(lambda code: "\0" * len(code[0]), line)
    edges: list[int] = []
    for found in _EMPHASIS.finditer(masked):
        edges += found.span()
    pieces = cut(line, edges)  # plain and styled, in turns
    pieces[1::2] = [f"`{styled.replace('`', '')}`" for styled in pieces[1::2]]
    return "".join(pieces).replace("``", "` `")  # two spans that touch would read as one
