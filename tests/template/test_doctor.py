"""A teammate's clone: `doctor`, the merge driver, the git hook and the way out."""

import json
import os
import shutil
import sys

import pytest

from tests.support import DECISIONS, SESSION, Repo

SETTINGS = ".claude/settings.json"


@pytest.fixture
def clone(copier, project, tmp_path):
    project.write("CLAUDE.md", "# Shop\n\nOur rules.\n")
    project.write(SETTINGS, '{\n    "model": "x"\n}\n')
    project.commit()
    copier.copy(project.root, git_hook=True)
    project.commit("Add Memtoad")
    project.git("clone", "-q", ".", str(tmp_path / "clone"))
    return Repo(tmp_path / "clone", (sys.executable, tmp_path / "clone/.claude/memtoad"))


def codes(repo, *args, code=1):
    return {finding["code"] for finding in repo.data("doctor", *args, code=code)["findings"]}


def test_fix_activates_a_clone_and_parallel_decisions_merge(clone):
    assert codes(clone) == {"clone", "subfolder"}
    assert codes(clone, "--fix", code=0) == set()
    assert clone.git("status", "--porcelain") == ""
    for branch in ("a", "b", "c", "d"):
        clone.git("checkout", "-qb", branch, "main")
        clone.data("add", "decision", f"Choice {branch}.", "--slug", f"choice-{branch}")
        clone.commit(branch)
    clone.sh("git rebase c && git cherry-pick b && git merge -q --no-edit a")
    assert sorted(e["slug"][-1] for e in clone.data("list")) == ["a", "b", "c", "d"]
    assert "uninitialized" not in clone.read(DECISIONS)


def test_without_the_engine_the_driver_falls_back_to_git(clone):
    clone.data("doctor", "--fix")
    for branch in ("a", "b"):
        clone.git("checkout", "-qb", branch, "main")
        clone.data("add", "decision", f"Choice {branch}.")
        clone.sh("git rm -q .claude/memtoad/__main__.py")
        clone.commit(branch)
    assert clone.call(["git", "merge", "a"]).returncode == 1
    assert all(text in clone.read(DECISIONS) for text in ("<<<<<<<", "Choice a.", "Choice b."))


@pytest.mark.parametrize(
    "theirs", ["#!/bin/sh\nexec touch ran\n", "#!/usr/bin/env python3\nopen('ran', 'w')\n"]
)
def test_the_git_hook_shares_a_hooks_path(clone, theirs):
    clone.write(".git/my hooks/pre-commit", theirs).chmod(0o755)
    clone.git("config", "core.hooksPath", ".git/my hooks")
    clone.data("doctor", "--fix")
    clone.write("src/app.py", "changed")
    refused = clone.call(["git", "commit", "-am", "x"])
    assert refused.returncode == 1
    assert "src/app.py" in refused.stderr

    clone.data("note", "Why it changed.")
    clone.git("commit", "-qam", "x")
    assert (clone / "ran").exists()
    clone.write("src/app.py", "again")
    clone.git("commit", "-qa", "--amend", "--no-edit")
    clone.sh("echo more > src/app.py; ! git commit -qam y; MEMTOAD_SKIP=1 git commit -qam y")
    clone.data("uninstall")
    assert Repo(clone / ".git/my hooks").snapshot() == {"pre-commit": theirs.encode()}


def test_each_finding_can_be_cleared(clone):
    clone.data("doctor", "--fix")
    settings = json.loads(clone.read(SETTINGS))
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] = (
        "python3 .claude/hooks/memtoad_gate.py"
    )
    clone.write(SETTINGS, json.dumps(settings))
    clone.write("CLAUDE.md", "# Shop\n")
    clone.data("note", "Mine alone.")
    clone.git("add", "-f", SESSION)
    assert codes(clone) == {"double_registration", "out_of_date", "mode"}
    assert codes(clone, "--fix") == {"mode"}
    clone.git("rm", "-q", "--cached", SESSION)
    assert codes(clone, code=0) == set()

    clone.write(".claude/hooks/memtoad_gate.py", "")
    assert codes(clone) == {"hook_failed"}
    os.symlink(shutil.which("git"), clone.write("../bin/empty", "").with_name("git"))
    findings = clone.data("doctor", code=1, PATH=str(clone / "../bin"))["findings"]
    assert findings[0]["code"] == "interpreter"


def test_uninstall_in_a_clone_restores_files_and_keeps_edited_skills(clone):
    clone.data("doctor", "--fix")
    clone.append(".claude/skills/tidy/SKILL.md", "Mine.\n")
    clone.append("CLAUDE.md", "A later rule.\n")
    before = clone.snapshot()
    assert clone.data("uninstall", "--dry-run")["kept"] == [".claude/skills/tidy"]
    assert clone.snapshot() == before

    clone.data("uninstall")
    assert clone.read("CLAUDE.md") == "# Shop\n\nOur rules.\nA later rule.\n"
    assert clone.read(SETTINGS) == '{\n    "model": "x"\n}\n'
    left = {name for name in clone.snapshot() if name.startswith(".")}
    assert left == {SETTINGS, ".claude/skills/tidy/SKILL.md"}
    assert "memtoad" not in (clone.read(".git/config") + clone.read(".git/info/exclude")).lower()


def test_a_hook_that_acts_on_its_name_still_does_and_is_never_overwritten(clone):
    script = '#!/bin/sh\n[ "$(basename "$0")" != pre-commit ]\n'
    clone.write(".git/hooks/dispatch", script).chmod(0o755)
    os.symlink("dispatch", clone / ".git/hooks/pre-commit")
    clone.data("doctor", "--fix")
    assert clone.call(["git", "commit", "--allow-empty", "-m", "x"]).returncode == 1
    clone.write(".git/hooks/pre-commit", "#!/usr/bin/env python3\n")
    assert clone.error("doctor", "--fix")["code"] == "in_the_way"
    assert clone.read(".git/hooks/pre-commit.before-memtoad") == script


def test_local_settings_with_your_own_values_stay_ignored_after_uninstall(clone):
    clone.data("doctor", "--fix")
    name = ".claude/settings.local.json"
    clone.write(name, clone.read(name).replace("{", '{"env": {},', 1))
    clone.data("uninstall")
    assert (json.loads(clone.read(name)), clone.is_ignored(name)) == ({"env": {}}, True)


def test_two_projects_share_a_repository(copier, project):
    shops = [Repo(project / name, (sys.executable, ".claude/memtoad")) for name in "ab"]
    for shop in shops:
        copier.copy(shop.root, git_hook=True)
    assert all(shop.data("doctor")["ok"] for shop in shops)
    shops[1].data("uninstall")
    assert shops[0].data("doctor")["ok"]


def test_an_update_leaves_a_crlf_clone_clean(clone):
    clone.sh("git config core.autocrlf true && git rm -rq --cached . && git reset -q --hard")
    assert "\r\n" in clone.read("CLAUDE.md")
    clone.copier("update")
    assert clone.git("status", "--porcelain") == ""
