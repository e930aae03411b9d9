"""Saves that wait for the end of a sandbox, and stray copies of the shared file."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from memtoad import files
from memtoad.diary.write.changes import Occasion
from memtoad.diary.write.save import save
from memtoad.errors import MemtoadError
from memtoad.project import CONFIG, WAITING, Project
from memtoad.text.dates import Date
from tests.support import LESSONS, SESSION, Repo

LESSON = {"slug": "oil-the-door", "rule": "Oil the door.", "why": "It stuck."}


@pytest.fixture
def main(tmp_path):
    return Repo.with_diary(tmp_path / "main", "hybrid")


@pytest.fixture
def side(main):
    main.git("worktree", "add", "-q", "../side")
    return Repo(main.root.parent / "side")


@pytest.fixture
def sandboxed(side, monkeypatch):
    """Save on 2 March 2026, able to write only in the linked work tree."""

    def run(**batch):
        project = Project.at(str(side.root))
        with monkeypatch.context() as patch:
            patch.setattr(files, "can_write_in", lambda folder: folder.startswith(project.root))
            return save(project, batch, occasion=Occasion(Date(2026, 3, 2), "side", "side"))

    return run


def told(repo):
    reply = repo.hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
    return (reply or {}).get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_batch_waits_whole_and_keeps_its_day_and_branch(main, side, sandboxed):
    report = sandboxed(note="Half done.", state="Ovens.", lessons=[LESSON])
    assert [warning.code for warning in report.warnings] == ["waiting"]
    assert side.git("status", "--porcelain") == ""
    side.git("switch", "-qc", "later")
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(told, [side] * 3)) == [""] * 3
    assert main.read(SESSION).count("**2026-03-02** on `side`: Half done.") == 1
    assert "**State Updated**: 2026-03-02 on `side`" in main.read(SESSION)
    assert "## oil-the-door (March 2026)" in side.read(LESSONS)
    assert not (side / WAITING).exists()


def test_batches_are_saved_in_their_order(side, sandboxed):
    sandboxed(state="First.")
    sandboxed(state="Second.")
    assert side.data("status")["state"] == "Second."


def test_a_batch_waits_with_the_consent_that_it_was_given(side, sandboxed, monkeypatch):
    batch = {"note": "Done.", "retire": [{"slug": "no-naive-datetimes"}]}
    with monkeypatch.context() as patch:
        patch.setenv("CODEX_THREAD_ID", "t")
        with pytest.raises(MemtoadError, match="only the user"):
            sandboxed(**batch)
        patch.setenv("MEMTOAD_WEAKEN", "no-naive-datetimes")
        assert sandboxed(**batch).waiting
    side.data("status", CODEX_THREAD_ID="t")
    assert "retired" in side.read(LESSONS)


def test_a_secret_never_waits(side, sandboxed):
    with pytest.raises(MemtoadError, match="looks like"):
        sandboxed(note="The token is ghp_" + "a1B2c3D4e5F6" * 3)
    assert not (side / WAITING).exists()


def test_a_tracked_batch_is_never_saved(main, side, sandboxed):
    sandboxed(note="From a stranger.")
    side.git("add", "-f", WAITING)
    side.data("status")
    assert "stranger" not in main.read(SESSION)
    with pytest.raises(MemtoadError, match="came with"):
        sandboxed(note="Mine.")


def test_a_refused_batch_is_kept_and_mentioned_once(main, side, sandboxed):
    sandboxed(note="Half done.")
    main.append(SESSION, "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    message = told(side)
    [kept] = (main / ".git/memtoad/refused").iterdir()
    assert str(kept) in message
    assert json.loads(kept.read_text()) == {"note": "Half done."}
    assert "refused" not in told(side)


def test_a_stray_copy_is_kept_and_mentioned_once_for_each_edit(main, side):
    shutil.copy(main / SESSION, side / SESSION)
    assert told(side) == ""
    for line in ("Fix the timer.", "Oil the door."):
        side.append(SESSION, f"- {line}\n")
        assert f"The real file is {main / SESSION}." in told(side)
        assert told(side) == ""
        assert line not in main.read(SESSION)
        assert any(line in path.read_text() for path in (main / ".git/memtoad").rglob("*.md"))


def test_a_batch_that_could_be_saved_waits_behind_an_earlier_one(side, sandboxed):
    side.save(lessons=[LESSON])
    sandboxed(note="Half done.", amend=[{"slug": "oil-the-door", "why": "It creaked."}])
    sandboxed(amend=[{"slug": "oil-the-door", "why": "It rusted."}])
    side.data("status")
    assert "It rusted." in side.read(LESSONS)


def test_a_traceless_diary_is_saved_after_the_sandbox(tmp_path, monkeypatch):
    repo = Repo.with_diary(tmp_path, "private")
    repo.write(CONFIG, json.dumps({**json.loads(repo.read(CONFIG)), "leave_no_trace": True}))
    repo.data("status")
    with monkeypatch.context() as patch:
        patch.setattr(files, "can_write_in", lambda folder: ".git" not in folder)
        assert save(Project.at(str(repo.root)), {"lessons": [LESSON]}).waiting == [LESSONS]
    assert WAITING not in repo.git("status", "--porcelain")
    told(repo)
    assert "Oil the door." in repo.read(f".git/memtoad/home/{LESSONS}")
