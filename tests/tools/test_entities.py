"""Seeing the diary by entity."""

import pytest

from tests.support import LESSONS
from tests.tools.importers.driver import ImportingRepo


@pytest.fixture
def repo(repo):
    return ImportingRepo(repo.root)


def acme(repo):
    repo.save(
        entities=[{"name": "Acme Shop", "status": "Pilot", "facts": ["Bills in [bold]euros"]}],
        decisions=[
            {"slug": "csv", "text": "Export CSV.", "tags": ["acme shop"]},
            {"slug": "api", "text": "Use the API.", "reverses": "csv", "tags": ["acme shop"]},
        ],
        notes=[
            {"text": "Met them.", "date": "2026-01-05", "tags": ["ACME SHOP"]},
            {"text": "Went live.", "date": "2026-02-06", "tags": ["acme shop"]},
        ],
    )


def test_an_entity_shows_what_carries_its_tag_in_any_case(repo):
    acme(repo)
    repo.save(entities=[{"name": "acme shop", "status": "Live", "facts": ["Has two sites"]}])
    found = repo.data("entity", "ACME", "shop")
    assert found["status"] == "Live"
    assert {fact["statement"] for fact in found["facts"]} == {
        "Bills in [bold]euros",
        "Has two sites",
    }
    assert [[e["slug"] for e in found[name]] for name in ("decisions", "history")] == [
        ["api"],
        ["csv"],
    ]


def test_the_list_puts_entities_with_facts_before_plain_tags(repo):
    acme(repo)
    rows = repo.data("entity", "list")
    assert [row["name"].lower() for row in rows] == ["acme shop", "billing", "time"]


def test_an_entity_may_be_called_status(repo):
    repo.save(entities=[{"name": "status", "status": "B"}])
    found = repo.data("entity", "status")
    assert (found["status"], found["decisions"]) == ("B", [])


def test_an_unknown_name_gets_the_near_misses(repo):
    assert "Did you mean billing?" in repo.error("entity", "biling")["message"]


def test_a_diary_without_tags_has_no_entities(repo):
    repo.write(LESSONS, "# Lessons Learned\n")
    assert repo.data("entity", "list") == []
