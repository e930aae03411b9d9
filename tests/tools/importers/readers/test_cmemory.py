"""Importing cmemory's lessons and profile."""

import json

import pytest

from tests.support import LESSONS
from tests.tools.importers.driver import CMEMORY


def test_text_dates_tags_and_unknown_fields_carry_over_without_a_why(repo):
    row = {"id": "1", "embedding": [0.25], "createdAt": "2026-03-01T10:00:00.000Z", "owner": "ana"}
    repo.store_lessons({**row, "content": "Seed after migrating.", "tags": ["db setup", "a,b"]})
    repo.data("import", "cmemory", cwd="src")
    entry = repo.data("show", "seed-after-migrating")
    assert entry["statement"] == "Seed after migrating.\n\nowner: ana"
    assert (entry["date"], entry["why"], entry["tags"]) == ("1 March 2026", "", ["db setup", "a,b"])


def test_the_profile_keeps_its_headings_as_text(repo):
    repo.store_profile("## Stack\nPostgres.")
    repo.data("import", "cmemory")
    assert repo.data("show", "project-profile")["statement"] == "## Stack\nPostgres."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("date", ["2 March 2026", 1772445600000, "20260302"])
def test_other_encodings_cases_and_dates_read_the_same(repo, encoding, date):
    rows = [{"Content": "Café first.\r\nThen tea.", "created_at": date, "TAGS": "a, b"}]
    repo.write(f"{CMEMORY}/Lessons.JSON", json.dumps(rows, ensure_ascii=False).encode(encoding))
    repo.data("import", "cmemory")
    entry = "(2 March 2026)\n\n**Rule**: Café first.\nThen tea.\n\n**Tags**: a, b\n"
    assert entry in repo.read(LESSONS)


@pytest.mark.parametrize(
    ("content", "code"),
    [("[]", "empty_store"), ('[{"content": ', "corrupt_store"), ('{"a": 1}', "wrong_kind")],
)
def test_a_bad_store_is_refused_and_nothing_is_written(repo, content, code):
    repo.write(f"{CMEMORY}/lessons.json", content)
    before = repo.snapshot()
    assert repo.error("import", "cmemory")["code"] == code
    assert repo.snapshot() == before
