import sys

import pytest

from tests.support import DECISIONS, Repo

pytestmark = pytest.mark.usefixtures("shared_engines")


def test_two_projects_share_a_repository(origin, tmp_path):
    repository = Repo.create(tmp_path / "both")
    shops = [Repo(repository / name, (sys.executable, ".claude/memtoad")) for name in "ab"]
    for shop in shops:
        repository.copier("copy", origin / "../template", shop.root, "-d", "git_hook=true")
    assert shops[1].data("doctor")["ok"]
    shops[1].data("uninstall")
    assert shops[0].data("doctor")["ok"]


def test_without_the_engine_the_driver_falls_back_to_git(ready):
    for branch in ("a", "b"):
        ready.git("checkout", "-qb", branch, "main")
        ready.data("add", "decision", f"Choice {branch}.")
        ready.commit(branch)
    ready.sh("rm -r .git/memtoad/engine")
    assert ready.call(["git", "merge", "a"]).returncode == 1
    assert all(text in ready.read(DECISIONS) for text in ("<<<<<<<", "Choice a.", "Choice b."))


def test_git_runs_the_clones_engine_and_not_the_branchs(ready):
    for branch in ("a", "b"):
        ready.git("checkout", "-qb", branch, "main")
        ready.data("add", "decision", f"Choice {branch}.")
        ready.commit(branch)
    ready.write(".claude/memtoad/__main__.py", "open('ran', 'w')\n")
    ready.git("commit", "-qam", "Change what runs [skip diary]", "--no-verify")
    ready.git("merge", "--no-edit", "a")
    ready.write("README.md", "Docs.\n")
    ready.commit()
    assert not (ready / "ran").exists()


def test_parallel_decisions_survive_a_rebase_a_cherry_pick_and_a_merge(ready):
    for branch in ("a", "b", "c", "d"):
        ready.git("checkout", "-qb", branch, "main")
        ready.data("add", "decision", f"Choice {branch}.", "--slug", f"choice-{branch}")
        ready.commit(branch)
    ready.sh("git rebase c && git cherry-pick b && git merge -q --no-edit a")
    assert sorted(entry["slug"][-1] for entry in ready.data("list")) == ["a", "b", "c", "d"]
    assert "uninitialized" not in ready.read(DECISIONS)
