import os
import shutil

import pytest

from memtoad.project import Project
from tests.engine.gate.agent import CODE, runs, verdict
from tests.support import LESSONS, SESSION, Repo

COMMIT = "git commit -am Work"


def linked(main, name="side"):
    main.git("worktree", "add", "-q", f"../{name}")
    return Repo(main.root.parent / name)


def session_path(repo):
    return Project.at(str(repo.root)).diary_path(SESSION)


@pytest.fixture
def main(tmp_path):
    return Repo.with_diary(tmp_path / "main", "hybrid")


def test_a_note_outlives_its_work_tree(main):
    linked(main).save(note="Half converted.")
    main.git("worktree", "remove", "../side")
    assert "on `side`: Half converted." in main.read(SESSION)


def test_a_save_counts_in_every_work_tree(main):
    side = linked(main)
    side.save(note="Half converted.")
    side.sh(CODE)
    main.sh(CODE)
    assert [verdict(side, COMMIT), verdict(main, COMMIT)] == ["allow", "allow"]


def test_a_fresh_copy_excuses_nothing(main):
    side = linked(main)
    shutil.copy(main / SESSION, side / SESSION)
    side.sh(CODE)
    assert verdict(side, COMMIT) == "deny"


def test_an_edit_from_before_the_work_tree_excuses_nothing(main):
    main.sh(f"echo '- By hand.' >> {SESSION}; sleep 1.1")
    side = linked(main)
    side.sh(CODE)
    assert verdict(side, COMMIT) == "deny"


def test_touch_is_no_update(main):
    main.save(note="First.")
    runs(main, f"{CODE}; {COMMIT}; {CODE}")
    os.utime(main / SESSION)
    assert verdict(main, COMMIT) == "deny"


def test_a_hand_edit_of_the_shared_file_counts(main):
    side = linked(main)
    main.append(SESSION, "- By hand.\n")
    side.sh(CODE)
    assert verdict(side, COMMIT) == "allow"


@pytest.mark.parametrize("version", ["2", "4"])
def test_a_file_that_the_main_work_tree_tracks_is_not_written(main, version):
    side = linked(main)
    main.sh(f"git add -f {SESSION}; git update-index --index-version {version}")
    side.save(note="Half converted.")
    assert "Half converted." not in main.read(SESSION)


def test_the_spare_home_is_carried_back(main):
    side = linked(main)
    main.git("add", "-f", SESSION)
    side.save(note="Half converted.")
    main.git("rm", "-f", SESSION)  # as a checkout of a branch that ignores it does
    main.data("status")
    assert "Half converted." in main.read(SESSION)


def test_the_work_trees_of_a_bare_clone_share_a_file(main, tmp_path):
    main.git("clone", "-q", "--bare", ".", "../bare")
    bare = Repo(tmp_path / "bare")
    assert session_path(linked(bare, "one")) == session_path(linked(bare, "two"))


def test_a_submodule_is_the_home_of_its_work_trees(main, tmp_path):
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../main", "inner")
    assert session_path(linked(Repo(outer / "inner"))) == str(outer / "inner" / SESSION)


def test_a_guard_applies_to_a_file_of_another_work_tree(main):
    side = linked(main)
    guard = "**Rule**: No eval.\n**Why**: It ran input.\n**Applies to**: `src/**`\n"
    side.append(LESSONS, f"\n---\n\n## no-eval (March 2026)\n\n{guard}**Forbid**: `eval`\n")
    edit = {"file_path": str(side / "src/new.py"), "content": "eval(x)\n"}
    reply = main.hook("PreToolUse", tool_name="Write", tool_input=edit)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_each_branch_keeps_its_own_state(main):
    main.save(state="Do not deploy.")
    side = linked(main)
    assert side.data("status")["state"] == ""
    side.save(state="Restyling.")
    main.save(note="A note moves no state.")
    assert [tree.data("status")["state"] for tree in (main, side)] == [
        "Do not deploy.",
        "Restyling.",
    ]
    assert "Restyling." in main.run("brief").stdout.partition("another branch: `side`")[2]
    assert "unread_text" not in main.run("check", "--json").stdout


def test_a_state_that_names_no_branch_stays_the_trunks(main):
    state = main.data("status")["state"]
    main.git("switch", "-qc", "topic")
    assert main.data("status")["state"] == state != ""
    main.save(state="Restyling.")
    main.git("switch", "-q", "-")
    assert main.data("status")["state"] == state


def test_a_deleted_branchs_state_lasts_until_the_next_is_saved(main):
    main.git("switch", "-qc", "topic")
    main.save(state="Restyled.")
    main.sh("git switch -q -; git branch -qd topic")
    assert "Restyled." in main.run("brief").stdout
    main.save(state="Released.")
    assert "Restyled." not in main.read(SESSION)
    assert "## State on" not in main.read(SESSION)


def test_a_detached_work_tree_has_its_own_state(main):
    side = linked(main)
    side.git("switch", "-q", "--detach")
    side.save(state="Bisecting.")
    main.save(state="Released.")
    assert [tree.data("status")["state"] for tree in (main, side)] == ["Released.", "Bisecting."]


def test_a_tracked_file_has_one_state(tmp_path):
    repo = Repo.with_diary(tmp_path)
    repo.git("switch", "-qc", "topic")
    repo.save(state="Restyling.")
    assert "`topic`" not in repo.read(SESSION)
    assert "## State on" not in repo.read(SESSION)
