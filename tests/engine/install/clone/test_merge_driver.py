from tests.support import DECISIONS


def test_without_the_engine_the_driver_falls_back_to_git(ready):
    for branch in ("a", "b"):
        ready.git("checkout", "-qb", branch, "main")
        ready.data("add", "decision", f"Choice {branch}.")
        ready.sh("git rm -q .claude/memtoad/__main__.py")
        ready.commit(branch)
    assert ready.call(["git", "merge", "a"]).returncode == 1
    assert all(text in ready.read(DECISIONS) for text in ("<<<<<<<", "Choice a.", "Choice b."))


def test_parallel_decisions_survive_a_rebase_a_cherry_pick_and_a_merge(ready):
    for branch in ("a", "b", "c", "d"):
        ready.git("checkout", "-qb", branch, "main")
        ready.data("add", "decision", f"Choice {branch}.", "--slug", f"choice-{branch}")
        ready.commit(branch)
    ready.sh("git rebase c && git cherry-pick b && git merge -q --no-edit a")
    assert sorted(entry["slug"][-1] for entry in ready.data("list")) == ["a", "b", "c", "d"]
    assert "uninitialized" not in ready.read(DECISIONS)
