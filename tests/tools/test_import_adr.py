"""Importing architecture decision records."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.adr import link
from memtoad_tools.importers.adr_text import parse_adr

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


def nygard(number, title, status="Accepted"):
    return (
        f"# {number}. {title}\n\nDate: 2026-01-{number:02}\n\n## Status\n\n{status}\n\n"
        f"## Context\n\nReason {number}.\n\n## Decision\n\nWe will.\n\n## Consequences\n\nSome.\n"
    )


def write(repo, *records):
    for number, (title, status) in enumerate(records, 1):
        repo.write(f"docs/adr/{number:04}-x.md", nygard(number, title, status))


def standing(repo):
    return {e["slug"]: e["superseded_by"] or e["status"] for e in repo.data("list")}


def test_both_layouts_keep_their_text_and_their_own_reason(repo):
    write(repo, ("Pick Redis", "Accepted"))
    repo.write("docs/adr/0002-queue.md", MADR)
    repo.write("docs/adr/template.md", MADR)
    assert [r["source"] for r in repo.data("import", "adr")["skipped"]] == ["template.md"]
    first, second = repo.data("show", "pick-redis"), repo.data("show", "queue-jobs-postgres")
    assert first["statement"] == (
        "Pick Redis\n\nWe will.\n\nConsequences:\nSome.\n\nStatus: Accepted\n\nADR: 0001-x.md"
    )
    assert (first["why"], first["date"]) == ("Reason 1.", "1 January 2026")
    assert (second["why"], second["date"]) == ("Jobs were lost.", "5 April 2026")
    for kept in ("because it is there", "* Redis", "of transactions", "deciders: ana, bo"):
        assert kept in second["statement"]


def test_supersession_and_other_endings_become_history(repo):
    write(
        repo,
        ("Alpha", "Superseded by [3. Gamma](0003-x.md)"),
        ("Beta", "Accepted"),
        ("Gamma", "Accepted\n\nSupersedes [1. Alpha](0001-x.md), ADR-2 and ADR-77"),
        ("Delta", "Superseded by ADR-99"),
        ("Epsilon", "Rejected"),
        ("Zeta", "Superseded by ADR-7"),
        ("Eta", "Superseded by ADR-6"),
        ("Theta", "Proposed\n\nSupersedes ADR-3"),
    )
    assert len(repo.data("import", "adr")["added"]) == 8
    expected = {"alpha": "gamma", "beta": "gamma", "gamma": "active", "delta": "retired"}
    expected |= {"epsilon": "retired", "zeta": "eta", "eta": "active", "theta": "active"}
    assert expected.items() <= standing(repo).items()
    assert repo.data("show", "theta")["statement"].startswith("Proposed: Theta")
    assert len(repo.data("import", "adr")["already_there"]) == 8
    assert repo.run("check").returncode == 0


@pytest.mark.parametrize("same_clone", [True, False])
def test_a_later_record_supersedes_one_that_was_imported_before(repo, same_clone):
    write(repo, ("Alpha", "Accepted"))
    repo.data("import", "adr")
    if not same_clone:
        (repo / ".git/memtoad/imported.json").unlink()
    write(repo, ("Alpha", "Superseded by ADR-2"), ("Alpha", "Accepted"))
    assert [record["name"] for record in repo.data("import", "adr")["added"]] == ["alpha-2"]
    assert standing(repo)["alpha"] == "alpha-2"
    repo.save(fold=[{"slug": "alpha", "into": "alpha-2"}])
    assert repo.data("import", "adr")["diff"] == ""


@pytest.mark.parametrize(
    "header",
    [
        "## STATUS\nSuperceded by [2. Replaces the old](./0002-b.md)",
        "* Status: superseded by [ADR-0002](0002-b.md)",
        "**Status:** Superseded by 0002-b.md",
        "Status\n------\n\nSuperseded by 2",
        "| Status | Superseded on 2026-03-01 by ADR 2 |",
        "Status: Deprecated\nSuperseded-by: ADR-002",
    ],
)
def test_a_successor_is_found_however_it_is_spelled(header):
    old = parse_adr("0001-a.md", f"# ADR-001: Context objects\n\n{header}\n\n## Decision\n\nYes.")
    new = parse_adr("0002-b.md", nygard(2, "B"))
    link([old, new])
    assert (old.title, old.record.successor) == ("Context objects", new.record)


@pytest.mark.parametrize("status", ["Amended by ADR-2", "Partially superseded by ADR-2"])
def test_an_amended_record_stays_in_force(status):
    old, new = parse_adr("1.md", nygard(1, "A", status)), parse_adr("2.md", nygard(2, "B"))
    link([old, new])
    assert (old.record.successor, old.record.retired) == (None, "")


@given(st.lists(st.integers(0, 7), min_size=1, max_size=6))
def test_supersession_never_runs_in_a_circle(targets):
    adrs = [
        parse_adr(f"{n}.md", nygard(n, "A", f"Superseded by ADR-{target}"))
        for n, target in enumerate(targets, 1)
    ]
    link(adrs)
    for adr in adrs:
        record = adr.record
        for _ in adrs:
            record = record and record.successor
        assert record is None


LINES = ["# T", "## Context", "## Status", "### Deep", "## Other", "Date: x", "```", "", "word"]


@given(st.lists(st.sampled_from(LINES)))
def test_no_line_of_a_record_is_lost(lines):
    adr = parse_adr("1.md", "\n".join(["# Title", "## Decision", "Yes.", *lines]))
    assert (adr.record.text + adr.record.why + adr.status).count("word") == lines.count("word")
