import pytest

from memtoad.diary.read.entries import parse_entries
from memtoad.recall.excerpts import described, flowed, passage

FILLER = "Filler words here. " * 70


def lesson(body):
    [entry] = parse_entries("lesson", f"## a-b (May 2026)\n\n{body}\n")
    return entry


def test_a_short_entry_is_its_own_passage():
    assert passage(lesson("A **walrus**\nsleeps."), {"walrus": 1}) == "A walrus sleeps."


def test_a_passage_holds_the_weightier_word():
    entry = lesson(f"A seal. {FILLER}The walrus escaped.")
    assert "The walrus escaped." in passage(entry, {"seal": 1, "walrus": 2})


def test_a_passage_of_a_long_sentence_is_cut_between_words():
    shown = passage(lesson("filler " * 99 + "walrus " + "filler " * 99), {"walrus": 1})
    assert shown == "…" + "filler " * 9 + "walrus" + " filler" * 30 + "…"


@pytest.mark.parametrize(
    ("text", "expected"), [("a\n b", "a b"), ("```\na\n```", "```\n  a\n  ```")]
)
def test_only_code_keeps_its_lines(text, expected):
    assert flowed(text) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Do.", "Do."),
        ("Do.\n\n**Why**: It\nbroke.", "Do.\n  Why: It broke."),
        ("Do.\n\n**Why**:" + " abcd" * 99, "Do.\n  Why:" + " abcd" * 80 + "…"),
    ],
)
def test_an_entry_is_described_by_its_statement_and_why(body, expected):
    assert described(lesson(body), {}) == f"- a-b (lesson): {expected}"


def test_a_long_statement_gives_way_to_what_matched():
    text = described(lesson(f"{FILLER}The walrus escaped."), {"walrus": 1})
    assert text.startswith("- a-b (lesson): (an excerpt) …") and "walrus" in text


def test_text_without_a_space_near_the_cut_is_kept():
    assert passage(lesson("word " * 10 + "连" * 400), {}) == "word " * 10 + "连" * 230 + "…"
