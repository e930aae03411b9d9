"""Seeing the diary by entity."""

import os
import pty
import subprocess

from tests.support import LESSONS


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
    page = repo.run("entity", "acme shop").stdout
    assert "Last session:\n- 2026-02-06: Went live.\n\nEarlier notes:\n- 2026-01-05" in page
    assert "superseded by api" in page


def test_the_list_puts_entities_with_facts_before_plain_tags(repo):
    acme(repo)
    rows = repo.data("entity", "list")
    assert [row["name"].lower() for row in rows] == ["acme shop", "billing", "time"]
    line = repo.run("entity").stdout.splitlines()[1]
    assert line.split()[2:] == ["1", "1", "0", "2", "2026-02-06", "Pilot"]


def test_a_terminal_table_does_not_read_text_as_markup(repo):
    repo.save(entities=[{"name": "[/x]", "status": "[red]late"}])
    screen, terminal = pty.openpty()
    subprocess.run([*repo.program, "entity", "list"], cwd=repo.root, stdout=terminal, check=True)
    os.close(terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    assert "[/x]" in shown
    assert "[red]late" in shown


def test_entities_may_be_called_list_or_status(repo):
    repo.save(entities=[{"name": "list", "status": "A"}, {"name": "status", "status": "B"}])
    assert repo.data("entity", "show", "list")["status"] == "A"
    found = repo.data("entity", "status")
    assert (found["status"], found["decisions"]) == ("B", [])


def test_an_unknown_name_gets_the_near_misses(repo):
    assert "Did you mean billing?" in repo.error("entity", "biling")["message"]
    repo.write(LESSONS, "# Lessons Learned\n")
    assert repo.data("entity", "list") == []
