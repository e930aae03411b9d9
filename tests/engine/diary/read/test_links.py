import pytest

from memtoad.diary.read.entries import parse_entry
from memtoad.diary.read.links import cited_files, references


def test_only_real_references_can_dangle():
    text = "(→ a-b, → c-d) (→ e-f, g-h) (→ ADR-0006) (→ the table) x → y (→ docs/a-b.md) `(→ i-j)`"
    certain = [slug for slug, is_certain in references(text) if is_certain]
    assert certain == ["a-b", "c-d", "e-f", "g-h", "i-j"]


@pytest.mark.parametrize(
    ("prose", "reverses"),
    [
        ("**Why**: Slow. This decision\nreverses (→ a-b) and (→ c-d).", ["a-b", "c-d"]),
        ("Status: accepted\nSupersedes (→ a-b).", ["a-b"]),
        ("**Supersedes**: (→ a-b)", ["a-b"]),
        ("Any move to Redis reverses (→ a-b), so we stay.", []),
        ("It narrows rather than\nreverses (→ a-b).", []),
        ("Supersedes (→ a-b) only on Windows.", []),
    ],
)
def test_only_a_plain_statement_reverses(prose, reverses):
    assert parse_entry("decision", f"## x\n\n{prose}").reverses == reverses


def test_files_are_cited_in_backticks_and_links():
    text = "`Dockerfile`, `.env`, `bin/deploy`, e.g. [a](../src/link.py) at https://x.org/a.js."
    assert set(cited_files(text)) == {"Dockerfile", ".env", "bin/deploy", "src/link.py"}
