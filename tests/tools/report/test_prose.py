import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad_tools.report.prose import prose
from tests.support import SMALL_DIARY
from tests.tools.report.reading import elements

DIARY = Diary(SMALL_DIARY)
LINK = '<a href="#entry-one-database">'
HARMLESS = set(
    "a blockquote br code em h4 hr li ol p pre s span strong table tbody td th thead tr ul".split()
)
PIECES = [
    *"[ ] ( ) < > ![ ]( ` ``` * ~~ # | \\ \" ' & : - 1. → x א".split(),
    *("\n", "\n\n", " ", "\t", "\x01", "|-:|", "[x]: ", "&#x6a;", "one-database", "<img src=x>"),
    *("javascript:", "data:image/png;", "https://example.invalid/", "</script>", " onclick="),
]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("(→ one-database)", f"(→ {LINK}one-database</a>)"),
        ("-> `one-database`", f"-&gt; {LINK}<code>one-database</code></a>"),
        ("(→ no-such, one-database)", f"(→ no-such, {LINK}one-database</a>)"),
        ("[→ one-database](https://a.invalid)", '<a href="https://a.invalid">→ one-database</a>'),
        ("![plan](https://a.invalid/p)", '<a href="https://a.invalid/p">[image: plan]</a>'),
        ("[the ADR](../adr.md)", '<span title="../adr.md">the ADR</span>'),
        ("List<b>", "List&lt;b&gt;"),
        ("Fake. <!-- memtoad:allow-secret -->", "Fake."),
    ],
)
def test_a_paragraph_is_rendered(text, html):
    assert prose(DIARY, text) == f"<p>{html}</p>\n"


def test_a_paragraph_runs_in_the_direction_of_most_of_its_words():
    text = "**Rule**: לא לקרוא `a b c d` בקוד\n\nThe word שלום is Hebrew.\n\n- لا تفعل"
    blocks = [(tag, found["dir"]) for tag, found in elements(prose(DIARY, text)) if "dir" in found]
    assert blocks == [("p", "rtl"), ("p", "ltr"), ("ul", "rtl"), ("li", "rtl")]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_gives_anything_that_runs_or_loads(text):
    for tag, attributes in elements(prose(DIARY, text)):
        assert tag in HARMLESS
        assert set(attributes) <= {"href", "title", "class", "start", "dir"}
        assert attributes.get("href", "#entry-").startswith(("#entry-", "https://"))
