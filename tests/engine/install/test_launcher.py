"""The launcher, in a teammate's fresh clone."""

import json
import os
import subprocess

import pytest

ARCHIVE = ".claude/memtoad/engine.zip"


@pytest.fixture
def engines(home):
    return home / ".cache/memtoad/engines"


def every_file(repo):
    return {path for path in repo.root.rglob("*") if ".git" not in path.parts}


def test_commands_and_hooks_leave_nothing_in_the_work_tree(ready):
    before = every_file(ready)
    ready.data("list", PYTHONDONTWRITEBYTECODE="")
    ready.fire("PreToolUse", tool_input={"command": "git commit -m x"})
    assert every_file(ready) == before


def test_parallel_first_runs_all_work_and_leave_one_engine(clone, engines):
    argv = [*clone.program, "list"]
    runs = [subprocess.Popen(argv, cwd=clone.root, stdout=subprocess.DEVNULL) for _ in range(6)]
    assert [run.wait() for run in runs] == [0] * 6
    assert len(list(engines.iterdir())) == 1


def test_without_a_cache_the_archive_runs_in_place(clone):
    no_cache = {"XDG_CACHE_HOME": str(clone / "CLAUDE.md")}
    batch = json.dumps({"lessons": [{"slug": "feed-the-walrus", "rule": "Feed it daily."}]})
    clone.data("save", stdin=batch, **no_cache)
    assert clone.data("search", "daily", **no_cache)[0]["slug"] == "feed-the-walrus"
    assert clone.data("doctor", "--fix", **no_cache)["ok"]


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("damage", ["rm", "truncate -s 999", "echo >>"])
def test_a_damaged_archive_is_named_and_blocks_nothing(clone, warm, damage):
    if warm:
        clone.data("list")
    clone.sh(f"{damage} {ARCHIVE}")
    assert "Restore it from git" in clone.error("doctor")["message"]
    reply = clone.fire("PreToolUse", tool_input={"command": "git commit -am x"})
    assert list(reply) == ["systemMessage"]
    assert "engine.zip is missing or damaged" in reply["systemMessage"]


@pytest.mark.parametrize("name", ["engine.zip", "memtoad/cli.py"])
def test_a_cache_that_lost_a_file_mends_itself(clone, engines, name):
    clone.data("list")
    next(engines.glob(f"*/{name}")).unlink()
    clone.run("list")
    assert clone.data("list") == []
    assert list(engines.glob(f"*/{name}"))


def test_a_module_beside_the_launcher_is_not_imported(clone):
    clone.write(".claude/memtoad/hashlib.py", "raise SystemExit(9)")
    assert clone.data("list") == []


def test_engines_that_are_long_out_of_use_are_pruned(clone, engines):
    for name in ("old", "recent"):
        (engines / name).mkdir(parents=True)
    os.utime(engines / "old", (1e9, 1e9))
    clone.data("list")
    assert ((engines / "old").exists(), (engines / "recent").exists()) == (False, True)


def test_only_a_few_engines_are_kept(clone, engines):
    for number in range(9):
        (engines / str(number)).mkdir(parents=True)
    clone.data("list")
    assert len(list(engines.iterdir())) == 5


def test_the_first_session_sets_the_clone_up_and_says_so_once(clone):
    [line] = clone.fire("SessionStart")["systemMessage"].splitlines()
    assert "This clone is now set up" in line
    assert (clone.data("doctor")["findings"], clone.git("status", "--porcelain")) == ([], "")
    assert "systemMessage" not in clone.fire("SessionStart")


def test_the_first_session_leaves_tracked_files_to_the_user(clone):
    clone.write("CLAUDE.md", "# Shop\n")
    clone.commit()
    clone.fire("SessionStart")
    assert clone.git("status", "--porcelain") == ""
