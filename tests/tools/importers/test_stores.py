"""Finding stores, and what holds for every kind."""

import pytest

from memtoad.errors import MemtoadError
from memtoad_tools.importers.stores import STORE_KINDS, stores_seen
from tests.tools.importers.driver import CMEMORY


@pytest.mark.parametrize("kind", STORE_KINDS)
def test_a_foreign_folder_is_refused(tmp_path, kind):
    (tmp_path / "app.py").write_text("print('hello')\n")
    with pytest.raises(MemtoadError) as refusal:
        STORE_KINDS[kind].read(tmp_path)
    assert refusal.value.code == "wrong_kind"


@pytest.mark.parametrize("kind", STORE_KINDS)
def test_a_store_that_is_not_in_its_usual_place_is_named(repo, kind, monkeypatch):
    monkeypatch.delenv("MOMENTO_DB", raising=False)
    assert f"There is no {kind} store at" in repo.error("import", kind)["message"]


@pytest.mark.parametrize("path", ["~nobody-here/x", ""])
def test_a_path_that_leads_nowhere_is_refused(repo, path):
    assert repo.error("import", "adr", path)["code"] == "no_store"


def test_stores_are_seen_in_their_usual_places(repo, monkeypatch):
    monkeypatch.setenv("MOMENTO_DB", str(repo / "m.db"))
    assert stores_seen(str(repo.root)) == []
    for name in ("m.db", f"{CMEMORY}/lessons.json", ".claude/amnesia/memory/a.json", "why/0001.md"):
        repo.write(name, "")
    repo.write(".adr-dir", "why\r\n")
    places = {"momento": "m.db", "cmemory": CMEMORY, "amnesia": ".claude/amnesia", "adr": "why"}
    assert stores_seen(str(repo.root)) == [(k, str(repo / name)) for k, name in places.items()]
