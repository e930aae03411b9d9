"""Turning the diary's markdown into HTML that runs nothing and loads nothing."""

import re
from collections.abc import Iterator, Mapping

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from memtoad.diary.read.links import SLUG, references
from memtoad.diary.store import Diary
from memtoad.text.markdown import mask_spans, unmarked
from memtoad_tools.report.anchors import anchor

_MARKDOWN = MarkdownIt("js-default", {"html": False})  # CommonMark, tables and strikethrough
# Any other address either runs something, or is relative and leads nowhere from the page.
_FOLLOWABLE = ("https://", "http://", "mailto:")
_HEADING = "h4"  # below the page's own, whatever level the text gives
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")  # Hebrew to Arabic


def prose(diary: Diary, text: str) -> Markup:
    """Render markdown, in which each reference to an entry becomes a link."""
    text = unmarked(text)
    targets = {}
    for slug, _ in references(text):
        if entry := diary.by_key.get(slug.casefold()):
            targets[slug] = f"#{anchor(diary, entry)}"
    tokens = _MARKDOWN.parse(text)
    lines = text.split("\n") if _RIGHT_TO_LEFT.search(text) else []
    for token in tokens:
        if lines and token.map and token.nesting == 1:
            token.attrs["dir"] = direction("\n".join(lines[slice(*token.map)]))
        if token.type in ("heading_open", "heading_close"):
            token.tag = _HEADING
        token.attrs.pop("style", None)  # a column's alignment, which the page's policy forbids
        if token.children:
            token.children = list(_inline(token.children, targets))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def direction(text: str) -> str:
    """Go by most of the words. A browser goes by the first, which is often `Rule` or `Why`."""
    words = [word for word in mask_spans(text).split() if any(map(str.isalpha, word))]
    right_to_left = sum(1 for word in words if _RIGHT_TO_LEFT.search(word))
    return "rtl" if words and 2 * right_to_left >= len(words) else "ltr"


def _inline(tokens: list[Token], targets: Mapping[str, str]) -> Iterator[Token]:
    link = None  # the one that is open, since HTML allows no link within another
    for token in tokens:
        if token.type == "link_open":
            link = _opening(str(token.attrs["href"]))
            yield link
        elif token.type == "link_close" and link:
            yield _closing(link)
            link = None
        elif token.type == "image":
            label = _text(f"[image: {token.content or 'no description'}]")
            if link:
                yield label
            else:
                yield from _wrapped(label, _opening(str(token.attrs["src"])))
        elif link or not targets:
            yield token
        else:
            yield from _with_references(token, targets)


def _with_references(token: Token, targets: Mapping[str, str]) -> Iterator[Token]:
    if token.type == "code_inline" and token.content in targets:
        yield from _wrapped(token, _link(targets[token.content]))
    elif token.type == "text":
        for piece in re.split(f"({SLUG})", token.content):
            if piece in targets:
                yield from _wrapped(_text(piece), _link(targets[piece]))
            else:
                yield _text(piece)
    else:
        yield token


def _opening(address: str) -> Token:
    """Open a link, or else plain text that shows the address on hover."""
    if address.lower().startswith(_FOLLOWABLE):
        return _link(address)
    return Token("span_open", "span", 1, attrs={"title": address})


def _link(address: str) -> Token:
    return Token("link_open", "a", 1, attrs={"href": address})


def _closing(opening: Token) -> Token:
    return Token("close", opening.tag, -1)


def _wrapped(token: Token, opening: Token) -> list[Token]:
    return [opening, token, _closing(opening)]


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)
