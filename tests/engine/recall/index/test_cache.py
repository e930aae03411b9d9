import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from memtoad.recall.index import with_index
from memtoad.recall.search import search
from tests.support import LESSONS, SOURCE, Repo


def found(project, query="invoices"):
    return [hit.entry.slug for hit in search(project, query)]


def indexes(project):
    return sorted(Path(project.cache_path("")).glob("builds/*/index.sqlite"))


@pytest.fixture
def other_engine(shop, tmp_path):
    """An engine of the same version, which reads every statement differently."""
    engine = shutil.copytree(SOURCE / "memtoad", tmp_path / "other" / "memtoad")
    with open(engine / "diary/read/entries.py", "a") as source:
        source.write(
            "\n_parse = parse_entry\n"
            "parse_entry = lambda *a, **k: _parse(*a, **k)._replace(statement='Other.')\n"
        )
    return Repo(shop.root, (sys.executable, "-I", str(engine)))


def test_an_edit_of_the_same_length_is_seen(shop, project):
    assert found(project)
    shop.write(LESSONS, shop.read(LESSONS).replace("invoices", "receipts"))
    assert found(project) == []


def test_an_unchanged_diary_is_not_indexed_again(project):
    found(project)
    [index] = indexes(project)
    before = index.read_bytes()
    found(project)
    assert index.read_bytes() == before


def test_a_file_that_is_no_database_is_rebuilt(project):
    found(project)
    [index] = indexes(project)
    index.write_bytes(b"junk" * 500)
    assert found(project) == ["no-naive-datetimes"]
    assert index.read_bytes().startswith(b"SQLite")


@pytest.mark.parametrize("damage", ["DROP TABLE records", "UPDATE records SET record = '{'"])
def test_damaged_content_is_rebuilt(project, damage):
    found(project)
    with closing(sqlite3.connect(*indexes(project), isolation_level=None)) as db:
        db.execute(damage)
    assert found(project) == ["no-naive-datetimes"]


def test_an_unusable_cache_folder_is_bypassed(shop, project, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(shop / LESSONS))
    assert found(project) == ["no-naive-datetimes"]


def test_an_engine_that_reads_differently_does_not_trust_this_index(project, other_engine):
    found(project)
    assert other_engine.data("search", "invoices")[0]["statement"] == "Other."


def test_another_engine_leaves_this_index_alone(project, other_engine):
    found(project)
    [index] = indexes(project)
    before = index.read_bytes()
    other_engine.data("search", "invoices")
    assert index.read_bytes() == before


def test_the_index_of_a_build_that_is_out_of_use_is_deleted(project, other_engine):
    other_engine.data("search", "invoices")
    [abandoned] = indexes(project)
    os.utime(abandoned.parent, (1e9, 1e9))
    found(project)
    assert not abandoned.exists()


def test_a_fresh_index_spares_the_hooks_the_parsers(shop, project):
    found(project)
    script = (
        f"import sys; sys.path.insert(0, {str(SOURCE)!r})\n"
        "from memtoad.events import offers, starting\n"
        "from memtoad.project import Project\n"
        "starting.session_start(starting.Event('session_start', '', '.', '.'))\n"
        "print([name for name in sys.modules if name.startswith('memtoad.diary.read')])"
    ).replace("'.'", repr(project.root))
    assert shop.call([sys.executable, "-c", script]).stdout == "[]\n"


def test_where_the_clock_has_whole_seconds_a_recent_file_is_always_read_again(shop, project):
    second = int(time.time()) + 1
    os.utime(shop / LESSONS, (second, second))
    with mock.patch("time.time", return_value=float(second)):
        stamps = [with_index(project, lambda index: index.stamps()[LESSONS]) for _ in range(2)]
    assert stamps[0] != stamps[1]
