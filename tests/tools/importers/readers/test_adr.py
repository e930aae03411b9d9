"""Importing a folder of architecture decision records."""

from tests.tools.importers.driver import nygard

MADR = """---
status: accepted
date: 2026-04-05
deciders: [ana, bo]
---
# Queue jobs in Postgres

## Context and Problem Statement

Jobs were lost.

## Considered Options

* Redis

## Decision Outcome

Chosen option: "Postgres", because it is there.

### Consequences

* Good, because of transactions.
"""


def test_a_record_in_nygards_layout_keeps_its_text_reason_and_date(repo):
    repo.write("docs/adr/0001-x.md", nygard(1, "Pick Redis"))
    repo.data("import", "adr")
    entry = repo.data("show", "pick-redis")
    assert entry["statement"] == (
        "Pick Redis\n\nWe will.\n\nConsequences:\nSome.\n\nStatus: Accepted\n\nADR: 0001-x.md"
    )
    assert (entry["why"], entry["date"]) == ("Reason 1.", "1 January 2026")


def test_a_record_in_madrs_layout_keeps_its_text_reason_and_date(repo):
    repo.write("docs/adr/0002-queue.md", MADR)
    repo.data("import", "adr")
    entry = repo.data("show", "queue-jobs-postgres")
    assert (entry["why"], entry["date"]) == ("Jobs were lost.", "5 April 2026")
    for kept in ("because it is there", "* Redis", "of transactions", "deciders: ana, bo"):
        assert kept in entry["statement"]


def test_a_template_is_skipped(repo):
    for name in ("0001-queue.md", "template.md"):
        repo.write(f"docs/adr/{name}", MADR)
    assert [record["source"] for record in repo.data("import", "adr")["skipped"]] == ["template.md"]
