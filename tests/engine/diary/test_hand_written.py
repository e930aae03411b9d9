"""Diaries that people wrote freehand: a save leaves the rest alone."""

import pytest

from memtoad.diary.read.session import without_stamp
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
    assert without_stamp(repo.read(SESSION)).endswith(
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


def test_a_reversal_in_prose_is_labelled_and_reported(repo):
    saved = repo.save(decisions=[{"text": "Two.", "why": "Load. Supersedes (→ one-database)."}])
    assert saved["updated"] == ["one-database"]


def test_new_fields_or_a_new_name_for_history_are_no_repeat(repo):
    text = "Amounts are stored as integer cents."
    assert repo.save(decisions=[{"text": text, "when": "adding a price"}])["added"]
    repo.write(DECISIONS, SMALL_DIARY[DECISIONS].replace("(March 2026", "(March 2026; retired"))
    assert repo.save(decisions=[{"slug": "cents-again", "text": text}])["added"]
