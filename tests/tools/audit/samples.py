"""Arbitrary markdown, and the findings of an audit in short."""

from hypothesis import strategies as st

from memtoad.install.block import RULES_END, RULES_START

PIECES = ["\n", "\r\n", "```", "`", "<!--", "-->", RULES_START, RULES_END, "- ", "@a.md", " a/b.py"]

MARKDOWN = st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join)


def found(data, code):
    return [(f["file"], f["line"], f["subject"]) for f in data["findings"] if f["code"] == code]
