"""Importing Momento's database."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from memtoad.errors import MemtoadError
from memtoad_tools.importers.readers import momento
from tests.support import SESSION, Repo

COLUMNS = "id, content, type, tags, project_id, project_name, branch, created_at"
ROWS = [
    ("1", "Use advisory locks.", "decision", '["db"]', "p1", "shop", "main"),
    (
        "2",
        "Expand first.\n\n## Steps\n---\n```sql\nALTER;\n```",
        "pattern",
        "[]",
        "p2",
        "shop",
        None,
    ),
    ("3", "Move the web client.", "plan", '["cart"]', "p1", "shop", None),
    ("4", "Cart half done.", "session_state", '["cart"]', "p1", "shop", "feature/cart"),
    ("5", "Install the binary wheel.", "gotcha", "not json", None, None, None),
    ("6", "Vacuum after deletes.", "pattern", "[]", "p3", "blog", "main"),
]


def database(path, rows=ROWS, journal="delete"):
    path.parent.mkdir(exist_ok=True)
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute(f"PRAGMA journal_mode={journal}")
    connection.execute(f"CREATE TABLE knowledge ({COLUMNS})")
    insert = "INSERT INTO knowledge VALUES (?, ?, ?, ?, ?, ?, ?, '2026-02-03T08:00:00Z')"
    connection.executemany(insert, rows)
    return closing(connection)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def usual_database(home, monkeypatch):
    monkeypatch.delenv("MOMENTO_DB", raising=False)
    with database(home / ".momento/knowledge.db"):
        pass


def test_several_projects_are_listed_to_choose_from(repo, usual_database):
    assert "shop (4), blog (1)" in repo.error("import", "momento")["message"]


def test_an_unknown_project_is_refused(repo, usual_database):
    assert repo.error("import", "momento", "--project", "shoe")["code"] == "unknown_project"


def test_other_projects_stay_out(repo, usual_database):
    report = repo.data("import", "momento", "--project", "Shop")
    assert [record["reason"] for record in report["skipped"]] == ["it belongs to the project blog"]


def test_each_type_lands_in_its_place(repo, usual_database):
    report = repo.data("import", "momento", "--project", "Shop")
    kinds = [record["kind"] for record in report["added"]]
    assert kinds == ["decision", "lesson", "open item", "note", "lesson"]
    assert repo.data("show", report["added"][1]["name"])["statement"] == ROWS[1][1]
    assert "- **2026-02-03** on `feature/cart`: Cart half done." in repo.read(SESSION)
    assert "3. Move the web client. (planned 2026-02-03; tags: cart)" in repo.read(SESSION)
    assert repo.run("check").returncode == 0


def test_a_closed_plan_is_not_reopened(repo, tmp_path):
    with database(tmp_path / "k.db", ROWS[:5]):
        repo.data("import", "momento", tmp_path / "k.db")
    repo.save(close_items=["web client"])
    report = repo.data("import", "momento", tmp_path / "k.db")
    assert (report["diff"], len(report["already_there"])) == ("", 4)


def test_a_wal_database_is_read_whole_and_untouched_whether_open_crashed_or_closed(repo, tmp_path):
    live = tmp_path / "li ve?#%"
    crashed = tmp_path / "crashed"
    repo = Repo(repo.root, repo.program)  # SQLite shares a log between one process's connections

    def assert_read(folder):
        before = contents(folder)
        assert repo.data("import", "momento", folder / "k.db", "--dry-run")["total"] == 5
        assert contents(folder) == before

    with database(live / "k.db", ROWS[:5], "wal"):
        assert_read(live)
        shutil.copytree(live, crashed)
    assert_read(live)
    assert_read(crashed)
    (crashed / "k.db-shm").unlink()
    assert_read(crashed)


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_locked_database_is_refused(repo, tmp_path, journal):
    with database(tmp_path / "k.db", journal=journal) as writer:
        writer.execute("PRAGMA locking_mode=exclusive")
        writer.execute("BEGIN EXCLUSIVE")
        assert repo.error("import", "momento", tmp_path / "k.db")["code"] == "locked_store"


def test_a_dump_reads_like_its_database_and_runs_nothing_else(tmp_path):
    with database(tmp_path / "k.db") as connection:
        dump = "\n".join(connection.iterdump())
    (tmp_path / "k.sql").write_text(f"{dump}\nATTACH '{tmp_path}/new.db' AS other;\n")
    read = [momento.read(tmp_path / name, "shop") for name in ("k.db", "k.sql")]
    assert list(map(vars, read[0])) == list(map(vars, read[1]))
    assert sorted(contents(tmp_path)) == ["k.db", "k.sql"]


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda data: b"", "empty_store"),
        (lambda data: b"Just text", "wrong_kind"),
        (lambda data: data.replace(b"knowledge", b"something"), "wrong_kind"),
        (lambda data: data[:100] + b"\xff" * 8000, "corrupt_store"),
        (lambda data: data[:4096], "corrupt_store"),
    ],
)
def test_a_damaged_database_is_refused_with_its_cause(tmp_path, damage, code):
    path = tmp_path / "k.db"
    with database(path):
        pass
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(MemtoadError) as refusal:
        momento.read(path)
    assert refusal.value.code == code


def test_a_database_without_rows_is_empty(repo, tmp_path):
    with database(tmp_path / "k.db", []):
        assert repo.error("import", "momento", tmp_path / "k.db")["code"] == "empty_store"
