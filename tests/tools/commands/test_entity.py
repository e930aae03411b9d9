"""What `entity` prints."""

import os
import pty
import subprocess

import pytest

from tests.tools.importers.driver import ImportingRepo


@pytest.fixture
def repo(repo):
    return ImportingRepo(repo.root)


NOTES = [
    {"text": "Met them.", "date": "2026-01-05", "tags": ["acme"]},
    {"text": "Went live.", "date": "2026-02-06", "tags": ["acme"]},
]


def test_the_last_session_stands_apart_from_earlier_notes(repo):
    repo.save(notes=NOTES)
    page = repo.run("entity", "acme").stdout
    assert "Last session:\n- 2026-02-06: Went live.\n\nEarlier notes:\n- 2026-01-05" in page


def test_history_names_its_successor(repo):
    old = {"slug": "csv", "text": "Export CSV.", "tags": ["acme"]}
    repo.save(decisions=[old, {"slug": "api", "text": "Use the API.", "reverses": "csv"}])
    assert "superseded by api" in repo.run("entity", "acme").stdout


def test_a_piped_table_has_a_line_for_each_entity(repo):
    repo.save(entities=[{"name": "acme", "status": "Pilot", "facts": ["Pays."]}], notes=NOTES)
    line = repo.run("entity").stdout.splitlines()[1]
    assert line.split() == ["acme", "1", "0", "0", "2", "2026-02-06", "Pilot"]


def test_a_terminal_table_does_not_read_text_as_markup(repo):
    repo.save(entities=[{"name": "[/x]", "status": "[red]late"}])
    screen, terminal = pty.openpty()
    subprocess.run([*repo.program, "entity", "list"], cwd=repo.root, stdout=terminal, check=True)
    os.close(terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    assert "[/x]" in shown
    assert "[red]late" in shown


def test_show_reaches_an_entity_that_is_called_list(repo):
    repo.save(entities=[{"name": "list", "status": "A"}])
    assert repo.data("entity", "show", "list")["status"] == "A"
