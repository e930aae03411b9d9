import pytest

from memtoad.diary.read.entries import parse_entry


@pytest.mark.parametrize(
    ("fields", "applies_to", "forbid"),
    [
        ("**Forbid**: `a\\(` (use `b` instead)", [], "a\\("),
        ("**Forbid**:\n- `a`\n- `b`", [], "a|b"),
        ("**Forbid**:\n```\na\n```", [], "a"),
        ("**Applies to**: `lib/**` (except `lib/tests/**`)", ["lib/**", "!lib/tests/**"], ""),
        ("**Applies to**: src/, *.sql", ["src/", "*.sql"], ""),
    ],
)
def test_guards_written_by_hand(fields, applies_to, forbid):
    entry = parse_entry("lesson", f"## x\n\n**Rule**: R.\n\n{fields}")
    assert (entry.applies_to, entry.forbid) == (applies_to, forbid)


@pytest.mark.parametrize(
    "body",
    [
        "Context: Slow.\n\nDecision: Cache it.\n\nAlternatives: none",
        "**Why**: Slow.\n\n**Decision**: Cache it.",
    ],
)
def test_a_decision_record_has_a_statement(body):
    assert parse_entry("decision", f"## x\n\n{body}").statement == "Cache it."


@pytest.mark.parametrize("label", ["**Why**:", "**WHY**:", "**Why:**", "- __Why__ -", "Why:"])
def test_each_spelling_of_a_label_is_read(label):
    assert (
        parse_entry("decision", f"## x\n\nSmall.\n\n{label} Pulls were slow.").why
        == "Pulls were slow."
    )
