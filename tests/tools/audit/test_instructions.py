from hypothesis import given

from memtoad_tools.audit import instructions, paths
from tests.tools.audit.samples import MARKDOWN


@given(MARKDOWN)
def test_any_text_is_read_with_real_line_numbers(text):
    for passage in instructions.parse("CLAUDE.md", text).passages:
        for offset, _, _ in paths.cited(passage.text):
            assert passage.line_at(offset) <= len(text.splitlines())
