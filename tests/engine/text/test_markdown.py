from hypothesis import given

from memtoad.text import markdown
from tests.engine.strategies import file_text


@given(file_text)
def test_a_mask_keeps_every_offset(text):
    assert len(markdown.mask(text)) == len(text)


@given(file_text)
def test_every_split_joins_back_to_the_same_bytes(text):
    assert "".join(markdown.sections(text)) == "".join(markdown.split_gap(text)) == text
