import json

import pytest

from memtoad.diary.write.save import save
from memtoad.project import Project
from tests.support import DIARY, LESSONS, SESSION, Repo, context
from tests.template.source import copy_template


@pytest.fixture
def hybrid(tmp_path):
    repo = Repo.with_diary(tmp_path / "shop", "hybrid")
    repo.data("note", "Coupons wait for finance.")
    return repo


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return Repo.create(copy_template(tmp_path_factory.mktemp("source") / "template")).root


def start_session(repo):
    return repo.hook("SessionStart")


def test_a_command_restores_a_cleaned_file_and_says_so(hybrid):
    text = hybrid.read(SESSION)
    hybrid.git("clean", "-xdf")
    assert f"{SESSION} was missing" in hybrid.run("status", "--json").stderr
    assert hybrid.read(SESSION) == text


def test_a_save_adds_to_the_restored_file_and_warns(hybrid):
    hybrid.git("clean", "-xdf")
    report = save(Project.at(str(hybrid.root)), {"notes": [{"text": "Refunds are next."}]})
    assert [warning.code for warning in report.warnings] == ["restored"]
    assert "Coupons wait" in hybrid.read(SESSION)


def test_a_dry_run_tells_of_the_loss_and_writes_nothing(hybrid):
    hybrid.git("clean", "-xdf")
    assert "is missing" in hybrid.run("note", "Refunds are next.", "--dry-run").stderr
    assert not (hybrid / SESSION).exists()


def test_a_session_start_keeps_a_hand_edit_and_the_next_one_restores_it(hybrid):
    hybrid.append(SESSION, "3. Ask about gift cards.\n")
    assert "systemMessage" not in start_session(hybrid)
    hybrid.git("clean", "-xdf")
    reply = start_session(hybrid)
    assert "was missing" in reply["systemMessage"]
    assert "gift cards" in context(reply)


def test_a_private_diary_comes_back_when_nothing_of_the_project_is_left(tmp_path):
    repo = Repo.with_diary(tmp_path / "shop", "private")
    start_session(repo)
    texts = [repo.read(name) for name in DIARY]
    repo.git("clean", "-xdf")
    assert len(repo.data("list", cwd="src")) == 3
    assert [repo.read(name) for name in DIARY] == texts


def test_the_first_releases_undo_copy_serves_when_there_is_no_version(tmp_path):
    repo = Repo.with_diary(tmp_path / "shop", "private")
    repo.write(".git/memtoad/undo/lessons_learned.md.after", repo.read(LESSONS))
    repo.git("clean", "-xdf")
    assert "no-naive-datetimes" in repo.run("list").stdout


def test_a_visit_to_a_branch_that_tracks_the_file_leaves_the_ignored_text(repo):
    repo.git("branch", "old")
    repo.write(".claude/memtoad/config.json", json.dumps({"gitignore_mode": "hybrid"}))
    repo.write(".gitignore", f"{SESSION}\n")
    repo.git("rm", "--cached", SESSION)
    repo.commit("Switch to hybrid")
    repo.data("note", "Mine alone.")
    mine = repo.read(SESSION)
    repo.git("checkout", "old")
    start_session(repo)
    repo.data("note", "On the old branch.")
    assert "Mine alone" not in repo.read(SESSION)
    repo.commit()
    repo.git("checkout", "main")
    start_session(repo)
    assert repo.read(SESSION) == mine


def test_a_deleted_file_that_git_tracks_is_left_to_git(repo):
    repo.data("note", "Coupons wait for finance.")
    (repo / SESSION).unlink()
    repo.data("list")
    assert not (repo / SESSION).exists()


def test_a_file_that_undo_removed_stays_away(tmp_path):
    repo = Repo.with_diary(tmp_path / "shop", "hybrid")
    (repo / SESSION).unlink()
    repo.data("note", "A mistake.")
    repo.data("undo")
    repo.data("list")
    assert not (repo / SESSION).exists()


def test_emptying_a_file_starts_it_afresh(hybrid):
    hybrid.write(SESSION, "")
    hybrid.data("note", "A new start.")
    hybrid.git("clean", "-xdf")
    hybrid.data("status")
    assert "Coupons wait" not in hybrid.read(SESSION)


def test_a_reinstall_restores_the_diary_and_says_so(template, tmp_path):
    repo = Repo.create(tmp_path / "shop")
    install = ("copy", template, ".", "-d", "gitignore_mode=private")
    repo.copier(*install)
    repo.data("add", "lesson", "Rinse the sensor first.", "--why", "Salt.")
    repo.git("clean", "-xdf")  # .gitignore was never committed, so it goes too
    assert f"{LESSONS} was missing" in repo.copier(*install)
    assert "Rinse the sensor" in repo.read(LESSONS)


def test_a_switch_of_mode_keeps_the_file_that_git_is_about_to_let_go(template, tmp_path):
    repo = Repo.create(tmp_path / "shop")
    repo.copier("copy", template, ".", "-d", "gitignore_mode=shared")
    repo.append(SESSION, "\nWritten by hand.\n")
    repo.commit()
    repo.copier("update", "-d", "gitignore_mode=hybrid")
    repo.git("rm", "--cached", SESSION)
    repo.commit()
    repo.sh("git checkout -q HEAD~ && git checkout -q main")
    repo.data("status")
    assert "Written by hand." in repo.read(SESSION)


def test_uninstalling_keeps_the_versions_and_stops_restoring_unasked(hybrid):
    assert ".git/memtoad/backups" in hybrid.run("uninstall").stdout.replace("\\", "/")
    (hybrid / SESSION).unlink()
    hybrid.data("list")
    assert not (hybrid / SESSION).exists()
    hybrid.data("restore", "session", "latest")
    assert "Coupons wait" in hybrid.read(SESSION)


def test_any_command_keeps_a_hand_edit(hybrid):
    hybrid.append(SESSION, "3. Ask about gift cards.\n")
    hybrid.data("status")
    hybrid.git("clean", "-xdf")
    assert "gift cards" in hybrid.run("status").stdout


def test_a_secret_that_comes_back_is_reported(hybrid):
    hybrid.append(SESSION, "3. Use ghp_" + "a1B2" * 9)
    start_session(hybrid)
    hybrid.git("clean", "-xdf")
    assert "seems to hold a secret" in start_session(hybrid)["systemMessage"]


def test_a_file_in_a_stash_waits_for_the_pop(hybrid):
    hybrid.git("stash", "--all")
    assert "git stash pop" in hybrid.run("status").stderr
    hybrid.git("stash", "pop")
    assert "Coupons wait" in hybrid.read(SESSION)


def test_a_save_does_not_start_a_stashed_file_anew(hybrid):
    hybrid.git("stash", "--all")
    hybrid.data("note", "Refunds are next.")
    assert "Coupons wait" in hybrid.read(SESSION)


@pytest.mark.parametrize("is_replaced", [True, False])
def test_text_that_a_tracked_file_replaced_is_reported_once(hybrid, is_replaced):
    hybrid.write(SESSION, ("" if is_replaced else hybrid.read(SESSION)) + "The team's.\n")
    hybrid.git("add", "-f", SESSION)
    assert ("2 --show" in hybrid.run("status").stderr) == is_replaced
    assert "--show" not in hybrid.run("status").stderr


@pytest.mark.parametrize("is_committed", [True, False])
def test_versions_follow_a_renamed_project(hybrid, is_committed):
    hybrid.sh("mkdir api && git mv .claude diary .gitignore api && git commit -qm Move")
    hybrid.data("note", "Refunds are next.", cwd="api")
    hybrid.git("mv", "api", "backend")
    if is_committed:
        hybrid.commit()
        hybrid.git("clean", "-xdf")
    assert len(hybrid.data("restore", cwd="backend")["versions"]) == 3
    assert "Refunds are next" in hybrid.read(f"backend/{SESSION}")
