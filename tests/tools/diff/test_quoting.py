import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memtoad_tools.diff.quoting import code, prose

PIECES = [
    *"` `` ``` \\ | * _ ~~ ! [ ] ( ) < > & # $ a b".split(),
    *["@name", "#12", "GH-12", ":tada:", "https://example.com", "www.example.com", "&#64;"],
    *["![a](b.png)", "<img src=a>", "<!--", "`a b`", " ", " ", "\n", "\r", "\n\n# ", "\n---\n"],
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)


def parsed(line):
    """Return the parts of a line, which has to be no more than one item of a list."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(f"- start {line} end")
    (inline,) = [token for token in tokens if token.type == "inline"]
    return inline.children


def visible(text):
    return re.sub(r"[\s`]", "", text)


@given(TEXTS, TEXTS)
def test_text_stays_text_and_none_is_lost(first, second):
    parts = parsed(f"{prose(first)} {prose(second)}")
    assert {part.type for part in parts} <= {"text", "code_inline"}
    assert visible("".join(part.content for part in parts)) == visible(f"start{first}{second}end")


@given(TEXTS)
def test_what_github_would_link_is_code(text):
    plain = " ".join(part.content for part in parsed(prose(text)) if part.type == "text")
    assert re.findall(r"@|#\d|GH-\d|://|www\.|:tada:|\$", plain) == []


@given(TEXTS)
def test_code_keeps_every_character_but_line_breaks(text):
    _, span, _ = parsed(code(text))
    assert (span.type, span.content) == ("code_inline", " ".join(text.splitlines()))


def test_long_prose_is_not_cut_inside_backticks():
    assert prose("`uv lock` " * 100).endswith("`uv lock` …")


def test_no_span_needs_more_backticks_than_github_reads():
    assert "`" * 81 not in prose("`" * 80 + "@name")
