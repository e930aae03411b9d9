"""Reading Amnesia's session logs."""

from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.readers.amnesia import parse_log

LOG = """# Session Log - 2026-03-09

---

## project:acme (08:56)
### Summary
Exported March.
### Next
- [ ] Export April

---

## project:acme (14:00)
### Summary
```
## project:quoted (00:00)
```
"""


def test_each_sitting_is_a_note_and_a_heading_in_code_starts_none():
    notes = [(note.entity, note.day.iso(), note.text) for note in parse_log("log.md", LOG)]
    assert notes == [
        ("acme", "2026-03-09", "Exported March.\n\nNext:\n- [ ] Export April\n\nTime: 08:56"),
        ("acme", "2026-03-09", "```\n## project:quoted (00:00)\n```\n\nTime: 14:00"),
    ]


@given(st.lists(st.sampled_from([*LOG.split("\n")[1:], "## Other", "===", "##"]), max_size=12))
def test_no_text_of_a_log_is_lost(lines):
    records = parse_log("2026-03-09.md", "\n".join([*lines, "", "kept"]))
    assert "kept" in records[-1].text
