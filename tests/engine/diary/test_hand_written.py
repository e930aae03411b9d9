"""Diaries that people wrote freehand: what they mean, and that a save leaves the rest alone."""

import pytest

from memtoad.diary.read.entries import parse_entry
from memtoad.diary.read.links import cited_files
from tests.support import DECISIONS, SESSION, SMALL_DIARY

NEWER = {"slug": "newer", "text": "Decimals.", "why": "Yen.", "reverses": "money-in-cents"}


@pytest.mark.parametrize(
    "stray", ["# Architectural Decisions\n\nOur preamble.", "---\n\nStray words.", "# Archive"]
)
def test_text_below_an_entry_survives_its_replacement_and_its_fold(repo, stray):
    repo.write(DECISIONS, repo.read(DECISIONS).replace("report.\n", f"report.\n\n{stray}\n"))
    repo.save(decisions=[{"slug": "money-in-cents", "text": "Other.", "replace": True}, NEWER])
    repo.save(fold=[{"slug": "money-in-cents", "into": "newer", "clause": "It was cents."}])
    assert f"\n{stray}\n\n---\n\n## one-database" in repo.read(DECISIONS)
    assert "Other." not in repo.read(DECISIONS)


def test_headings_inside_session_sections_survive(repo):
    repo.write(
        SESSION,
        "**Last Updated**: 2 March 2026, after the outage\n\n## Current State\n\nOld.\n\n"
        "### Risks\n\nMany.\n\n## Open Items\n\n"
        "### High\n2. Fix login\n### Low\n3. Polish\n5. Rest\n",
    )
    assert repo.error("save", stdin='{"close_items": ["3"]}')["code"] == "ambiguous"
    repo.save(state="New.", close_items=["Fix login"])
    assert repo.read(SESSION).endswith(
        ", after the outage\n\n## Current State\n\nNew.\n\n### Risks\n\nMany.\n\n"
        "## Open Items\n\n### High\n### Low\n1. Polish\n2. Rest\n"
    )
    assert repo.save(state="New.")["skipped"] == ["state"]


@pytest.mark.parametrize("slug", ["retired-products", "drop-superseded-rows", "x-supersedes-y"])
def test_a_label_word_inside_a_slug_is_no_label(repo, slug):
    repo.save(decisions=[{**NEWER, "slug": slug}])
    assert repo.data("show", "money-in-cents")["superseded_by"] == slug
    repo.save(decisions=[{"slug": "last", "text": "Last.", "reverses": slug}])
    repo.save(fold=[{"slug": "money-in-cents", "into": slug}, {"slug": slug, "into": "last"}])
    shown = repo.data("show", slug)
    assert (shown["status"], shown["supersedes"]) == ("active", [slug, "money-in-cents"])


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


def test_a_reversal_in_prose_is_labelled_and_reported(repo):
    saved = repo.save(decisions=[{"text": "Two.", "why": "Load. Supersedes (→ one-database)."}])
    assert saved["updated"] == ["one-database"]


def test_new_fields_or_a_new_name_for_history_are_no_repeat(repo):
    text = "Amounts are stored as integer cents."
    assert repo.save(decisions=[{"text": text, "when": "adding a price"}])["added"]
    repo.write(DECISIONS, SMALL_DIARY[DECISIONS].replace("(March 2026", "(March 2026; retired"))
    assert repo.save(decisions=[{"slug": "cents-again", "text": text}])["added"]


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


def test_other_layouts_still_have_a_statement_and_cite_files():
    adr = parse_entry(
        "decision", "## x\n\nContext: Slow.\n\nDecision: Cache it.\n\nAlternatives: none"
    )
    assert (adr.statement, adr.why) == ("Cache it.", "Slow.")
    assert (
        parse_entry("decision", "## x\n\n**Why**: Slow.\n\n**Decision**: Cache it.").statement
        == "Cache it."
    )
    entry = parse_entry(
        "lesson", "## x\n\n`Dockerfile`, `.env`, `bin/deploy` and [a](../src/link.py)."
    )
    assert set(cited_files(entry.body)) == {"Dockerfile", ".env", "bin/deploy", "src/link.py"}
