"""Importing rule folders, solved problems and memory banks."""

import pytest

from memtoad.diary.store import Diary
from memtoad.project import Project
from tests.support import DIARY
from tests.tools.importers.driver import markdown_entries

SOLUTION = """---
title: Totals drift, see PR #12
date: 2026-03-02
tags: [billing, "rounding"]
symptoms:
  - "Invoice is a cent off"
root_cause: logic_error
---
## Root Cause

Floats were summed.

## Solution

Sum whole cents.
"""
ACTIVE = """# Active Context

## Current Focus

Moving invoices to the queue.

## Next Steps

1. Retry failed jobs
   - with a delay
2. [ ] Drop the cron job
3. [x] Add the worker

## Learnings

- The queue reorders messages under load.
"""


@pytest.fixture
def fresh(repo):
    for name in DIARY:
        (repo / name).unlink()
    return repo


def imported(repo, name, text, *options):
    repo.write(name, text)
    repo.data("import", "markdown", name.rpartition("/")[0], *options)
    return Diary.read(Project.at(str(repo.root)))


@pytest.mark.parametrize(
    "field",
    [
        "globs: *.{ts,tsx}, src/**",
        'globs: "*.{ts,tsx},src/**"',
        "globs: [*.{ts,tsx}, 'src/**']",
        'Paths:\n  - "*.{ts,tsx}"\n  - src/**',
        "paths:\n- *.{ts,tsx}\n\n- src/**",
    ],
)
def test_a_rule_applies_to_its_globs_however_they_are_written(fresh, field):
    diary = imported(fresh, ".cursor/rules/web/a.mdc", f"---\n{field}\n---\nExport by name.\n")
    assert [list(entry.applies_to) for entry in diary.entries] == [["*.{ts,tsx}", "src/**"]]


def test_each_section_of_a_rule_file_is_a_lesson(fresh):
    text = "# Testing\n\n## Fake clocks\n\nUse one.\n\n### How\n\nSo.\n\n## Golden files\n\nNone.\n"
    slugs = {entry.slug for entry in imported(fresh, ".claude/rules/t.md", text).entries}
    assert slugs == {"testing-fake-clocks", "testing-golden-files"}


def test_a_rule_that_was_moved_and_reworded_is_updated(fresh):
    fresh.write(".claude/rules/t.md", "# Testing\n\n## Fake clocks\n\nUse one.\n")
    fresh.data("import", "markdown", ".claude/rules")
    text = "# Testing\n\n## Golden files\n\nNone.\n\n## Fake clocks\n\nUse two.\n"
    fresh.write(".claude/rules/t.md", text)
    assert fresh.outcomes("markdown", ".claude/rules") == {"added": 1, "updated": 1}


@pytest.mark.parametrize(
    ("name", "field"),
    [(".cursor/rules/a.mdc", "description"), ("docs/solutions/a.md", "symptoms")],
)
def test_a_description_or_a_symptom_says_when(fresh, name, field):
    diary = imported(fresh, name, f"---\n{field}: Totals: a cent off\n---\nSum whole cents.\n")
    assert [entry.when for entry in diary.entries] == ["Totals: a cent off"]


def test_kind_overrides_what_the_folder_suggests(fresh):
    diary = imported(fresh, ".claude/rules/t.md", "Export by name.\n", "--kind", "decision")
    assert [entry.kind for entry in diary.entries] == ["decision"]


def test_a_solution_keeps_its_reason_date_and_tags():
    (record,) = markdown_entries(SOLUTION, "docs/solutions/totals.md")
    assert record.why == "Root Cause:\n\nFloats were summed."
    assert (record.date, record.tags) == ("2026-03-02", ["billing", "rounding"])


def test_a_category_of_cause_is_no_why():
    (record,) = markdown_entries("---\nroot_cause: logic_error\n---\nSum cents.\n", "totals.md")
    assert record.why == ""


def test_the_active_context_gives_the_state_and_the_open_items(fresh):
    session = imported(fresh, "memory-bank/activeContext.md", ACTIVE).session
    assert "Moving invoices" in session.state
    assert [item.split("\n")[0] for item in session.open_items] == [
        "Retry failed jobs",
        "Drop the cron job (tags: Next Steps)",
    ]


def test_an_existing_state_stays(fresh):
    fresh.save(state="Ours.")
    assert imported(fresh, "memory-bank/activeContext.md", ACTIVE).session.state == "Ours."


def test_the_brief_is_the_pinned_profile(fresh):
    diary = imported(fresh, "memory-bank/projectBrief.md", "# Shop\n\n## Goal\n\nSell tea.\n")
    assert diary.by_key["project-profile"].pinned


def test_files_add_nothing_after_their_folders(fresh):
    files = {
        "memory-bank/activeContext.md": ACTIVE,
        "docs/solutions/bugs/totals.md": SOLUTION,
        ".claude/rules/web/a.md": "---\npaths: web/**\ndescription: UI\n---\nExport by name.\n",
    }
    for name, text in files.items():
        fresh.write(name, text)
    first = fresh.outcomes("markdown", "memory-bank", "docs/solutions", ".claude/rules")
    assert fresh.outcomes("markdown", *files) == {
        "already_there": first["added"],
        "skipped": first["skipped"],
    }


def test_an_unreadable_file_is_reported_and_the_rest_imported(fresh):
    fresh.write(".claude/rules/good.md", "Export by name.\n")
    (fresh / ".claude/rules/bad.md").write_bytes(b"caf\xe9")
    assert fresh.outcomes("markdown", ".claude/rules") == {"added": 1, "skipped": 1}


def test_a_generated_copy_in_a_folder_is_left_out(fresh):
    fresh.write("learned/a.md", "Export by name.\n")
    fresh.write("learned/all.md", "<!-- Generated by a script. -->\n\nEverything again.\n")
    assert fresh.outcomes("markdown", "learned") == {"added": 1, "skipped": 1}
