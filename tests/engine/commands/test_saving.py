import json

import pytest

from tests.engine.gate.agent import CODE, runs, verdict
from tests.support import DECISIONS, LESSONS, SESSION, SMALL_DIARY, Repo

MODES = ["shared", "hybrid", "private"]
WANTED = "gate still wants one"
BATCH = json.dumps({"note": "Why.", "decisions": [{"text": "Carts expire after a week."}]})


def staged(repo):
    return repo.git("diff", "--cached", "--name-only").splitlines()


def committed_with_a_note(folder, mode="shared", **config):
    repo = Repo.with_diary(folder, mode, **config)
    repo.data("note", "Why.")
    runs(repo, f"{CODE}; sleep 0.02; git commit -qam a")
    return repo


@pytest.mark.parametrize(
    ("mode", "names"), [("shared", [DECISIONS, SESSION]), ("hybrid", [DECISIONS]), ("private", [])]
)
def test_only_tracked_diary_files_are_staged_from_any_folder(tmp_path, mode, names):
    repo = Repo.with_diary(tmp_path, mode)
    repo.sh(CODE)
    assert repo.data("save", "--stage", stdin=BATCH, cwd="src")["staged"] == names == staged(repo)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["note", "Why."], SESSION),
        (["add", "lesson", "Never round twice."], LESSONS),
        (["retire", "one-database", "Gone."], DECISIONS),
    ],
)
def test_each_writing_command_can_stage(repo, words, name):
    assert f"staged {name}" in repo.run(*words, "--stage").stdout


@pytest.mark.parametrize("options", [[], ["--stage", "--dry-run"]])
def test_nothing_is_staged_unasked_or_in_a_dry_run(repo, options):
    repo.append(LESSONS, "\n")
    assert repo.data("note", "Why.", *options)["staged"] == staged(repo) == []


def test_a_repeat_stages_the_earlier_save(repo):
    repo.sh(CODE)
    repo.data("note", "Why.")
    answer = repo.data("note", "--stage", "Why.")
    assert (answer["staged"], answer["warnings"]) == ([SESSION], [])


def test_a_project_in_a_subfolder_stages_before_the_first_commit(tmp_path):
    Repo(tmp_path).git("init", "-q")
    shop = Repo(tmp_path / "shop")
    shop.write(SESSION, SMALL_DIARY[SESSION])
    assert shop.data("note", "--stage", "Why.")["staged"] == [SESSION]


def test_outside_git_there_is_nothing_to_stage(tmp_path):
    folder = Repo(tmp_path)
    folder.write(SESSION, SMALL_DIARY[SESSION])
    assert folder.data("note", "--stage", "Why.")["staged"] == []


def test_a_failure_to_stage_keeps_the_save_and_names_a_command_that_works(repo):
    lock = repo.write(".git/index.lock", "")
    [warning] = repo.data("note", "--stage", "Why.", cwd="src", code=1)["warnings"]
    assert warning.startswith("The diary is saved, but not staged")
    lock.unlink()
    repo.sh(warning.partition("Run: ")[2], cwd="src")
    assert staged(repo) == [SESSION]


def test_conflict_markers_are_never_staged(repo):
    repo.append(LESSONS, "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    repo.run("note", "--stage", "Why.")
    assert LESSONS not in staged(repo)


@pytest.mark.parametrize("mode", MODES)
def test_a_repeated_note_says_that_the_gate_wants_one_only_when_it_does(tmp_path, mode):
    repo = committed_with_a_note(tmp_path, mode)
    assert WANTED not in repo.run("note", "Why.").stdout
    repo.sh(CODE)
    assert WANTED in repo.run("note", "Why.").stdout
    repo.data("note", "Another reason.")
    assert WANTED not in repo.run("note", "Why.").stdout


@pytest.mark.parametrize(("gate", "code"), [("deny", 1), ("warn", 0), ("off", 0)])
def test_a_repeated_note_stops_a_chained_commit_where_the_gate_denies(tmp_path, gate, code):
    repo = committed_with_a_note(tmp_path, commit_gate=gate)
    repo.sh(CODE)
    assert repo.run("note", "--stage", "Why.").returncode == code


@pytest.mark.parametrize("mode", MODES)
def test_touch_is_no_update(tmp_path, mode):
    repo = committed_with_a_note(tmp_path, mode)
    repo.sh(f"{CODE}; sleep 0.02; touch diary/*.md")
    assert verdict(repo, "git commit -am b") == "deny"


@pytest.mark.parametrize("mode", MODES)
def test_touch_in_the_committing_command_does_not_pass_unnoticed(tmp_path, mode):
    repo = committed_with_a_note(tmp_path, mode)
    repo.sh(CODE)
    command = f"touch {SESSION} && git commit -qam b"
    assert verdict(repo, command) == "deny" or "no diary update" in runs(repo, command)
