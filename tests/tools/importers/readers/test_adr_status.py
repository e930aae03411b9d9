"""What the statuses of ADRs mean."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad_tools.importers.readers.adr import apply_statuses
from memtoad_tools.importers.readers.adr_text import parse_adr
from tests.tools.importers.driver import nygard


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
    apply_statuses([old, new])
    assert (old.record.slug, old.record.successor) == ("Context objects", new.record)


@pytest.mark.parametrize(
    "target",
    [
        "[20230602-mail](20230602-mail.md)",
        '[1 way to mail](../adr/20230602-mail.md "Mail")',
        "[[20230602-mail]]",
        "[20230602-mail][1]",
        "20230602-mail",
        "ADR-20230602",
        "ADR-20230602-mail",
        "20230602-mail.md, 1 June 2023",
        "20230602-mail.md in [#1](https://example.com/pull/1)",
    ],
)
def test_a_record_that_is_named_by_its_date_is_not_called_missing(target):
    other = parse_adr("0001-other.md", nygard(1, "Other"))
    old = parse_adr("20230110-paper.md", nygard(2, "Paper", f"Superseded by {target}"))
    new = parse_adr("20230602-mail.md", nygard(3, "Mail"))
    apply_statuses([other, old, new])
    assert (old.record.successor, old.record.remarks) == (new.record, [])


def test_a_record_that_is_missing_is_reported():
    assert read_one("Status: Superseded by [20230602-mail](20230602-mail.md)").remarks


@pytest.mark.parametrize("status", ["Amended by ADR-2", "Partially superseded by ADR-2"])
def test_an_amended_record_stays_in_force(status):
    old, new = parse_adr("1.md", nygard(1, "A", status)), parse_adr("2.md", nygard(2, "B"))
    apply_statuses([old, new])
    assert (old.record.successor, old.record.retired) == (None, "")


@given(st.lists(st.integers(0, 7), min_size=1, max_size=6))
def test_supersession_never_runs_in_a_circle(targets):
    adrs = [
        parse_adr(f"{n}.md", nygard(n, "A", f"Superseded by ADR-{target}"))
        for n, target in enumerate(targets, 1)
    ]
    apply_statuses(adrs)
    for adr in adrs:
        record = adr.record
        for _ in adrs:
            record = record and record.successor
        assert record is None


def test_a_proposal_says_that_it_is_one():
    adr = parse_adr("1.md", nygard(1, "Theta", "Proposed"))
    apply_statuses([adr])
    assert adr.record.text.startswith("Proposed: Theta")
    assert adr.record.tags == ["proposed"]


def read_one(header):
    adr = parse_adr("1.md", f"# Theta\n\n{header}\n\n## Decision\n\nYes.")
    apply_statuses([adr])
    return adr.record


@pytest.mark.parametrize(
    "header",
    [
        "| Status | Date | Owner |\n|---|---|---|\n| Rejected | 2024-08-14 | Sam |",
        "| Date | Status |\n|---|---|\n| 2024-08-14 | Rejected |",
        "| Field | Value |\n|---|---|\n| **Status** | Rejected |\n| Date | 2024-08-14 |",
        "| Status | Rejected |\n|---|---|\n| Date | 2024-08-14 |",
        "## Status\n\n| Status | Date |\n|---|---|\n| Rejected | 2024-08-14 |",
        "## Status\n\nProposed\nRejected on\n2024-08-14",
        "Date: 2024-08-14\n\n</div>\n## Status\n\nproposed\nrejected",
        "Fecha: 2024-08-14\n\n## Estado\n\nRechazada",
        "状态：已拒绝\n日期：2024-08-14",
    ],
)
def test_a_status_and_its_date_are_read_in_any_layout(header):
    record = read_one(header)
    assert (record.retired, record.day.iso()) == ("rejected", "2024-08-14")


@pytest.mark.parametrize("label", ["## Status\n\n", "**Status:** "])
def test_a_line_break_does_not_change_a_status(label):
    record = read_one(f"{label}Accepted. The first try was\nrejected in May.")
    assert (record.retired, record.tags) == ("", [])


@pytest.mark.parametrize(
    ("status", "tag"),
    [("On hold", "on-hold"), ("Entwurf", "draft"), ("Kesken", "unknown-status")],
)
def test_a_status_that_is_not_surely_in_force_is_marked_and_reported(status, tag):
    record = read_one(f"Status: {status}")
    assert (record.tags, len(record.remarks)) == ([tag], 1)


@pytest.mark.parametrize(
    ("old_status", "new_status"),
    [
        ("Accepted", "Supersedes the retention part of ADR-1"),
        ("Accepted", "Supersedes ADR-1 (retention only)"),
        ("Accepted", "Amends ADR-1"),
        ("Superseded in part by ADR-2", "Supersedes ADR-1"),
        ("Partially\nsuperseded by ADR-2", "Accepted"),
    ],
)
def test_both_records_tell_of_a_partial_replacement(old_status, new_status):
    old = parse_adr("1.md", nygard(1, "A", old_status))
    new = parse_adr("2.md", nygard(2, "B", new_status))
    apply_statuses([old, new])
    assert "Changed in part by ADR 2.md" in old.record.text
    assert "Changes a part of ADR 1.md" in new.record.text
