import pytest
from hypothesis import given

from memtoad.text.markdown import split_front_matter
from tests.engine.strategies import file_text


@pytest.mark.parametrize(
    "front", ["---\na: 1\n---\n", "\ufeff---  \r\na: 1\r\n...\r\n", "\n+++\na: 1\n+++\n"]
)
def test_front_matter_is_taken_off(front):
    document = split_front_matter(front + "Body\n---\n")
    assert (document.fields.strip(), document.body) == ("a: 1", "Body\n---\n")


@pytest.mark.parametrize("text", ["", "---\na: 1\n", "Title\n---\na: 1\n---\n"])
def test_other_rules_are_part_of_the_body(text):
    assert split_front_matter(text).body == text


@given(file_text)
def test_the_parts_join_back_to_the_same_bytes(text):
    document = split_front_matter(text)
    assert document.front + document.body == text
