"""What every import promises."""

import tempfile
from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st

from memtoad.diary.lint import lint
from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad_tools.importers.pipeline.transfer import transfer
from memtoad_tools.importers.records import Record
from tests.tools.importers.driver import TOKEN


def test_a_second_import_changes_nothing(repo):
    repo.store_lessons("Seed after migrating.", {"content": "Poll slowly.", "tags": ["status"]})
    assert repo.outcomes("cmemory") == {"added": 2}
    before = repo.snapshot()
    assert repo.outcomes("cmemory") == {"already_there": 2}
    assert repo.snapshot() == before


def test_a_dry_run_writes_nothing(repo):
    repo.store_lessons("Poll slowly.")
    before = repo.snapshot()
    assert repo.outcomes("cmemory", "--dry-run") == {"added": 1}
    assert repo.snapshot() == before
    assert not (repo / ".git/memtoad/imported.json").exists()


def test_entries_without_a_why_share_one_warning(repo):
    repo.store_lessons("Seed first.", "Poll slowly.", {"content": "Pin uv.", "why": "It broke."})
    (warning,) = repo.data("import", "cmemory")["warnings"]
    assert warning.startswith("2 entries have no Why")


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
