import pytest

from tests.support import LESSONS
from tests.tools.ingest.transcripts import TOKEN, TRACE, call, ran, row, session


@pytest.fixture
def mined(repo):
    """A project whose session has a repair, a correction, a secret and two broken lines."""
    session(
        repo.root,
        *ran("pytest -q", TRACE),
        '{"type": "user", "mess',
        *call("Edit", {"file_path": str(repo / "src/app.py")}),
        "",
        "[1, 2]",
        *ran("pytest -q 2>&1 | tail -5"),
        row("assistant", "It failed because the port had no default."),
        row("user", "No, don't mock the database. Use the real one."),
        row("user", f"No, use the token {TOKEN} instead."),
    )
    return repo


def test_a_correction_and_a_repair_are_proposed(mined):
    assert [lesson["rule"] for lesson in mined.data("ingest")["batch"]["lessons"]] == [
        "Don't mock the database. Use the real one.",
        "When `pytest -q` fails with `KeyError: 'PORT'`, look at `src/app.py`.",
    ]


def test_what_was_passed_over_is_counted(mined):
    assert "broken lines skipped: 2; dropped for holding a secret: 1" in mined.run("ingest").stderr


def test_ingest_writes_nothing_by_itself(mined):
    before = mined.snapshot()
    assert mined.data("ingest")["proposals"]
    assert mined.snapshot() == before


def test_the_output_can_be_piped_into_save(mined):
    batch = mined.as_subprocess().run("ingest").stdout
    assert len(mined.data("save", stdin=batch)["added"]) == 2
    assert "because the port had no default" in mined.read(LESSONS)


def test_a_saved_lesson_is_not_proposed_again(mined):
    mined.save(**mined.data("ingest")["batch"])
    again = mined.data("ingest")
    assert (again["batch"], again["already_known"]) == ({"lessons": []}, 2)
