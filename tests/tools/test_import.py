"""What every import promises, shown with cmemory's simple store."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memtoad.diary.lint import lint
from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad_tools.importers.locations import stores_seen
from memtoad_tools.importers.records import Record
from memtoad_tools.importers.transfer import transfer
from tests.support import DECISIONS, LESSONS

STORE = ".claude/cmemory"
TOKEN = "ghp_" + "a1B2" * 9


def lessons(repo, *items):
    rows = [{"content": item} if isinstance(item, str) else item for item in items]
    repo.write(f"{STORE}/lessons.json", json.dumps(rows))


def profile(repo, text):
    repo.write(f"{STORE}/profile.json", json.dumps({"content": text, "updatedAt": "2026-03-12"}))


def counts(report):
    return [len(report[name]) for name in ("added", "updated", "already_there", "skipped")]


def test_text_dates_tags_and_unknown_fields_carry_over_without_a_why(repo):
    row = {"id": "1", "embedding": [0.25], "createdAt": "2026-03-01T10:00:00.000Z", "owner": "ana"}
    lessons(repo, {**row, "content": "Seed after migrating.", "tags": ["db setup", "a,b"]})
    profile(repo, "## Stack\nPostgres.")
    assert counts(repo.data("import", "cmemory", cwd="src")) == [2, 0, 0, 0]
    entry = repo.data("show", "seed-migrating")
    assert entry["statement"] == "Seed after migrating.\n\nowner: ana"
    assert (entry["date"], entry["why"], entry["tags"]) == ("1 March 2026", "", ["db setup", "a,b"])
    assert repo.data("show", "project-profile")["statement"] == "## Stack\nPostgres."
    assert repo.run("check").returncode == 0


def test_a_dry_run_writes_nothing_and_a_second_import_changes_nothing(repo):
    lessons(repo, "Seed after migrating.", {"content": "Poll slowly.", "tags": ["status"]})
    before = repo.snapshot()
    preview = repo.run("import", "cmemory", "--dry-run").stdout
    assert "+**Rule**: Poll slowly." in preview
    assert "would add: lesson poll-slowly (lessons.json #2)" in preview
    assert repo.snapshot() == before
    assert counts(repo.data("import", "cmemory")) == [2, 0, 0, 0]
    after = repo.snapshot()
    assert counts(repo.data("import", "cmemory")) == [0, 0, 2, 0]
    assert repo.snapshot() == after


def test_a_bad_record_is_repaired_or_skipped_alone(repo):
    lessons(
        repo,
        f"Deploy with {TOKEN}.",
        {"content": "A secret in a tag.", "tags": [TOKEN]},
        "long " * 14_000,
        {"content": " "},
        7,
        {"content": "Either month.", "createdAt": "01/02/2026"},
        "Nul\0byte and \ud800.",
        "Money in cents!",
    )
    done = repo.run("import", "cmemory", "--json")
    report = json.loads(done.stdout)["data"]
    assert (report["total"], counts(report)) == (8, [3, 0, 0, 5])
    reasons = [record["reason"] for record in report["skipped"]]
    causes = ["GitHub token", "GitHub token", "64 KB", "no text", "neither"]
    assert all(cause in reason for cause, reason in zip(causes, reasons, strict=True))
    assert "a1b2" not in (done.stdout + repo.read(LESSONS)).lower()
    assert "Either month.\n\nDate: 01/02/2026" in repo.read(LESSONS)
    assert "Nul byte and \ufffd." in repo.read(LESSONS)
    assert repo.run("check").returncode == 0


def test_what_only_looks_like_a_secret_can_be_let_through(repo):
    lessons(repo, f"The docs use {TOKEN} as their example.")
    assert counts(repo.data("import", "cmemory", "--allow-secrets")) == [1, 0, 0, 0]
    assert counts(repo.data("import", "cmemory", "--allow-secrets")) == [0, 0, 1, 0]
    assert repo.run("check").returncode == 0


def test_a_repeated_lesson_only_brings_its_tags(repo):
    rule = "Never call `datetime.utcnow()` in billing code."
    lessons(repo, {"content": rule, "tags": ["Time", "utc"]}, {"content": rule, "tags": ["zone"]})
    assert counts(repo.data("import", "cmemory")) == [0, 2, 0, 0]
    assert repo.data("show", "no-naive-datetimes")["tags"] == ["billing", "time", "utc", "zone"]
    assert counts(repo.data("import", "cmemory")) == [0, 0, 2, 0]


def test_the_profile_follows_the_store_until_the_user_changes_it(repo):
    profile(repo, "A shop.")
    repo.data("import", "cmemory")
    profile(repo, "A big shop.")
    assert counts(repo.data("import", "cmemory")) == [0, 1, 0, 0]
    repo.write(DECISIONS, repo.read(DECISIONS).replace("A big shop.", "My own words."))
    assert "--replace" in repo.data("import", "cmemory")["skipped"][0]["reason"]
    assert repo.data("show", "project-profile")["statement"] == "My own words."
    repo.data("import", "cmemory", "--replace")
    assert repo.data("show", "project-profile")["statement"] == "A big shop."


def test_an_edited_entry_does_not_come_back_but_an_undone_import_does(repo):
    lessons(repo, "Seed after migrating.", "Poll slowly.")
    repo.data("import", "cmemory")
    repo.data("undo")
    assert counts(repo.data("import", "cmemory")) == [2, 0, 0, 0]
    repo.write(LESSONS, repo.read(LESSONS).replace("Poll slowly.", "Poll once a minute."))
    assert counts(repo.data("import", "cmemory")) == [0, 0, 1, 1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("date", ["2 March 2026", 1772445600000, "20260302"])
def test_other_encodings_cases_and_dates_read_the_same(repo, encoding, date):
    rows = [{"Content": "Café first.\r\nThen tea.", "created_at": date, "TAGS": "a, b"}]
    repo.write(f"{STORE}/Lessons.JSON", json.dumps(rows, ensure_ascii=False).encode(encoding))
    repo.data("import", "cmemory")
    entry = "(2 March 2026)\n\n**Rule**: Café first.\nThen tea.\n\n**Tags**: a, b\n"
    assert entry in repo.read(LESSONS)


@pytest.mark.parametrize(
    ("content", "code"),
    [("[]", "empty_store"), ('[{"content": ', "corrupt_store"), ('{"a": 1}', "wrong_kind")],
)
def test_a_bad_store_is_refused_and_nothing_is_written(repo, content, code):
    repo.write(f"{STORE}/lessons.json", content)
    before = repo.snapshot()
    assert repo.error("import", "cmemory")["code"] == code
    assert repo.snapshot() == before


@pytest.mark.parametrize("kind", ["momento", "cmemory", "amnesia", "native", "adr"])
def test_a_missing_or_foreign_store_is_named(repo, kind, monkeypatch):
    monkeypatch.delenv("MOMENTO_DB", raising=False)
    assert f"There is no {kind} store at" in repo.error("import", kind)["message"]
    assert repo.error("import", kind, "~nobody-here/x")["code"] == "no_store"
    assert repo.error("import", kind, "src")["code"] == "wrong_kind"


def test_stores_are_seen_in_their_usual_places(repo, monkeypatch):
    monkeypatch.setenv("MOMENTO_DB", str(repo / "m.db"))
    assert stores_seen(str(repo.root)) == []
    for name in ("m.db", f"{STORE}/lessons.json", ".claude/amnesia/memory/a.json", "why/0001.md"):
        repo.write(name, "")
    repo.write(".adr-dir", "why\r\n")
    places = {"momento": "m.db", "cmemory": STORE, "amnesia": ".claude/amnesia", "adr": "why"}
    assert stores_seen(str(repo.root)) == [(k, str(repo / name)) for k, name in places.items()]


PIECES = [
    *"\n \r\n \0 \t \x0c \u2028 \\ ` ``` ~~~ --- , a B é . ( ) <!-- --> - 1. status".split(" "),
    *(" ", "    ", "## ", "**Why**: ", "**Tags**: ", "<<<<<<< ", "This reverses (→ a).", TOKEN),
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
fields = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["decision", "lesson", "note", "open item", "status", "profile"]),
        "text": texts,
        "date": st.sampled_from(["", "2026-03-02", "March 2026", "soon"]),
    },
    optional={"why": texts, "slug": texts, "tags": st.lists(texts, max_size=2)},
)


@example([{"kind": "decision", "text": "A shop."}, {"kind": "profile", "text": "A shop."}])
@given(st.lists(fields, min_size=1, max_size=4))
def test_any_records_import_once_and_leave_a_sound_diary(rows):
    def run():
        records = [
            Record(str(n), **row, entity="acme" if row["kind"] == "status" else "")
            for n, row in enumerate(rows)
        ]
        return transfer(project, Path(folder), records)

    with tempfile.TemporaryDirectory() as folder:
        project = Project.at(folder)
        assert all(record.outcome for record in run().records)
        Path(project.clone_path("imported.json")).unlink(missing_ok=True)
        again = run()
        assert again.diff == ""
        assert {record.outcome for record in again.records} <= {"already_there", "skipped"}
        assert [f for f in lint(project, Diary.read(project)) if f.level == "error"] == []
