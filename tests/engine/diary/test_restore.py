import os

import pytest

from memtoad.diary.restore import undo
from memtoad.diary.write.save import save
from memtoad.errors import MemtoadError
from memtoad.project import Project
from tests.engine.diary.saving import REVERSAL
from tests.support import DECISIONS, LESSONS, SESSION, SMALL_DIARY, Repo

BATCH = {"note": "Goes.", "open_items": ["Too."], "decisions": [REVERSAL]}


@pytest.fixture
def hybrid(tmp_path):
    """The session file has two versions: before this note, and after it."""
    repo = Repo.with_diary(tmp_path / "shop", "hybrid")
    repo.data("note", "Coupons wait for finance.")
    return repo


def test_versions_are_listed_oldest_first(hybrid):
    listed = hybrid.data("restore")["versions"]
    assert [(row["file"], row["version"]) for row in listed] == [(SESSION, 1), (SESSION, 2)]


def test_latest_takes_nothing_back_from_a_file_that_is_whole(hybrid):
    hybrid.git("clean", "-xdf")
    assert hybrid.data("restore", "session", "latest")["diff"] == ""


def test_latest_passes_over_a_version_that_is_the_damage_itself(hybrid):
    hybrid.write(SESSION, "Oops.\n")
    hybrid.hook("SessionStart")
    hybrid.data("restore", "session", "latest")
    assert "Coupons wait" in hybrid.read(SESSION)


def test_newer_text_is_kept_byte_for_byte(hybrid):
    newer = b"\xef\xbb\xbfBy hand\r\n\xff"
    hybrid.write(SESSION, newer)
    replaced = hybrid.data("restore", SESSION, "1")["replaced"]
    assert "Split the cart" in hybrid.read(SESSION)
    hybrid.data("restore", "session", replaced["version"])
    assert (hybrid / SESSION).read_bytes() == newer


@pytest.mark.parametrize("option", ["--dry-run", "--show"])
def test_a_preview_writes_nothing(hybrid, option):
    before = hybrid.snapshot()
    assert "Split the cart" in hybrid.run("restore", "session", "1", option).stdout
    assert hybrid.snapshot() == before


def test_a_save_that_a_forced_checkout_dropped_can_be_restored(repo):
    repo.data("add", "lesson", "Rinse the sensor first.", "--why", "Salt.")
    repo.git("checkout", "-f")
    repo.data("restore", "lessons", "latest")
    assert "Rinse the sensor" in repo.read(LESSONS)


def test_ignored_text_is_not_put_into_a_tracked_file(hybrid):
    hybrid.git("add", "-f", SESSION)
    assert hybrid.error("restore", "session", "1")["code"] == "tracked"


def test_an_unknown_version_is_refused(hybrid):
    assert hybrid.error("restore", "session", "9")["code"] == "no_version"


@pytest.mark.parametrize("args", [["3"], ["session", "soon"], ["session", "0"], ["--show"]])
def test_wrong_usage_is_explained(hybrid, args):
    assert hybrid.error("restore", *args, code=2)["code"] == "usage"


def test_undo_takes_back_only_the_last_save(repo, project):
    save(project, {"lessons": [{"rule": "Stays."}], "note": "Stays."})
    before = repo.snapshot()
    save(project, BATCH)
    undo(project)
    assert repo.snapshot() == before


def test_a_save_is_undone_once(project):
    save(project, BATCH)
    undo(project)
    with pytest.raises(MemtoadError, match="no save to undo"):
        undo(project)


def test_a_save_of_nothing_new_does_not_count(repo, project):
    save(project, BATCH)
    save(project, BATCH)
    undo(project)
    assert repo.git("status", "--porcelain") == ""


def test_a_dry_run_only_shows_the_diff(repo, project):
    save(project, BATCH)
    before = repo.snapshot()
    assert "-3. Too." in undo(project, dry_run=True)
    assert repo.snapshot() == before


def test_a_file_that_the_save_made_is_removed(repo, project):
    (repo / SESSION).unlink()
    save(project, BATCH)
    undo(project)
    assert not (repo / SESSION).exists()


@pytest.mark.parametrize(
    ("name", "old", "new"), [(DECISIONS, "Redis", "Valkey"), (SESSION, "orders", "gifts")]
)
def test_later_edits_to_other_text_stay(repo, project, name, old, new):
    save(project, BATCH)
    repo.write(name, repo.read(name).replace(old, new))
    undo(project)
    assert repo.read(name) == SMALL_DIARY[name].replace(old, new)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [(DECISIONS, "Yen.", "Yen, and won."), (SESSION, "Goes.", "Wholly different words.")],
)
def test_undo_refuses_when_its_text_was_edited(repo, project, name, old, new):
    save(project, BATCH)
    repo.write(name, repo.read(name).replace(old, new))
    before = repo.snapshot()
    with pytest.raises(MemtoadError, match="was edited since"):
        undo(project)
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    "variable", ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID"]
)
def test_a_session_takes_back_only_its_own_save(repo, variable):
    repo.data("note", "By the first.", **{variable: "first"})
    repo.data("note", "By the second.", **{variable: "second"})
    assert repo.error("undo", **{variable: "first"})["code"] == "other_session"
    repo.data("undo", **{variable: "second"})
    assert "By the second" not in repo.read(SESSION)


def test_a_person_takes_back_any_save(repo):
    repo.data("note", "By an agent.", CODEX_THREAD_ID="first")
    repo.data("undo", CLAUDE_CODE_SESSION_ID="", CODEX_THREAD_ID="", COPILOT_AGENT_SESSION_ID="")
    assert repo.read(SESSION) == SMALL_DIARY[SESSION]


def test_only_the_owner_can_open_old_text(hybrid):
    assert os.stat(hybrid.data("restore")["folder"]).st_mode & 0o077 == 0


def test_a_purge_leaves_no_copy_and_keeps_the_present_text(hybrid, tmp_path):
    hybrid.append(SESSION, "3. Ask zebrafinch.\n")
    for name in ("kept", "removed"):
        hybrid.git("worktree", "add", tmp_path / name)
        Repo(tmp_path / name).hook("SessionStart", session_id=name)
        Repo(tmp_path / name).data("note", f"In the {name} tree.")
    hybrid.git("worktree", "remove", tmp_path / "removed")
    hybrid.write(SESSION, hybrid.read(SESSION).replace("zebrafinch", "finance"))
    Repo(Project.at(hybrid.root).cache_path("")).write("vectors.sqlite", "zebrafinch")
    hybrid.data("restore", "--purge")
    assert hybrid.call(["grep", "-rla", "zebrafinch", tmp_path, os.environ["HOME"]]).stdout == ""
    hybrid.git("clean", "-xdf")
    assert Repo(tmp_path / "kept").error("undo")["code"] == "nothing_to_undo"
    assert "Ask finance" in hybrid.read(SESSION)


def test_latest_never_drops_an_entry_that_a_pull_brought(hybrid):
    hybrid.data("add", "lesson", "Pin images.", "--slug", "pin-images")
    hybrid.append(LESSONS, "\n## count-cents (May 2026)\n\n**Rule**: A teammate's.\n")
    hybrid.commit()
    (hybrid / LESSONS).unlink()
    assert "lacks count-cents" in hybrid.error("restore", "lessons", "latest")["message"]


def test_latest_works_before_the_first_commit(hybrid):
    hybrid.git("checkout", "-q", "--orphan", "unborn")
    hybrid.data("add", "lesson", "Pin images.", "--slug", "pin-images")
    (hybrid / LESSONS).unlink()
    hybrid.data("restore", "lessons", "latest")
    assert "pin-images" in hybrid.read(LESSONS)


def test_check_names_a_command_that_brings_a_deleted_file_back(hybrid):
    (hybrid / LESSONS).unlink()
    [warning] = hybrid.data("check")["warnings"]
    assert warning["code"] == "missing_file"
    hybrid.sh(warning["message"].split("`")[1])
    assert hybrid.read(LESSONS) == SMALL_DIARY[LESSONS]
