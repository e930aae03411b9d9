"""What the hooks and commands count, as `stats` reports it."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad import counts
from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad_tools.stats import read_stats
from tests.support import SOURCE, context

LESSON = "no-naive-datetimes"
PROMPT = "I am adding a timestamp and computing a due date for the zebra account"
COUNTS = ".git/memtoad/counts.jsonl"


def ask(repo, **fields):
    return context(repo.hook("UserPromptSubmit", prompt=PROMPT, **fields))


def write_forbidden_line(repo):
    tool_input = {"file_path": str(repo / "src/billing/due.py"), "content": "okapi = utcnow()\n"}
    reply = repo.hook("PreToolUse", tool_name="Write", tool_input=tool_input)
    return reply["hookSpecificOutput"]["permissionDecisionReason"]


def test_a_new_clone_says_that_nothing_was_counted(repo):
    assert "Nothing has been counted" in repo.run("stats").stdout


def test_an_entry_counts_as_offered_once_for_each_time_that_it_is_given(repo):
    assert LESSON in ask(repo)
    assert ask(repo) == ""
    assert LESSON in ask(repo, session_id="another")
    assert repo.data("stats")["offered"] == {LESSON: 2}


def test_a_pinned_entry_is_offered_by_the_briefing_and_one_that_is_named_is_not(repo):
    repo.save(amend=[{"slug": "one-database", "pinned": True}])
    assert "money-in-cents" in context(repo.hook("SessionStart", source="startup"))
    assert repo.data("stats")["offered"] == {"one-database": 1}


def test_show_counts_the_entries_that_it_finds(repo):
    repo.data("show", "Money-In-Cents", "no-such-entry")
    assert repo.data("stats")["opened"] == {"money-in-cents": 1}


def test_a_renamed_entry_keeps_its_counts(repo):
    repo.data("show", "one-database")
    repo.save(amend=[{"slug": "one-database", "rename": "only-postgres"}])
    assert repo.data("stats")["opened"] == {"only-postgres": 1}


def test_a_refused_edit_counts_for_its_guard(repo):
    write_forbidden_line(repo)
    assert repo.data("stats")["guards_fired"] == {LESSON: 1}


def test_a_refused_command_counts_for_its_guard(repo):
    repo.save(amend=[{"slug": LESSON, "forbid_command": "make reset"}])
    assert repo.gate("make reset") == "deny"
    stats = repo.data("stats")
    assert (stats["guards_fired"], stats["commits_denied"]) == ({LESSON: 1}, 0)


def test_a_commit_that_is_denied_for_two_reasons_counts_once(repo):
    repo.write("src/billing/due.py", "a = utcnow()\nb = utcnow()\n")
    assert repo.gate("git add -A && git commit -m x") == "deny"
    stats = repo.data("stats")
    assert (stats["guards_fired"], stats["commits_denied"]) == ({LESSON: 1}, 1)


def test_the_git_hook_counts_a_denial_and_a_check_by_hand_does_not(repo):
    check = f"{sys.executable} {SOURCE / 'memtoad'} check --staged --quiet"
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n{check}\n").chmod(0o755)
    repo.sh(f"echo x >> src/app.py && git add -A && ! {check} && ! git commit -m x")
    assert repo.data("stats")["commits_denied"] == 1


def test_each_session_has_the_characters_that_its_model_was_given(repo):
    first = len(context(repo.hook("SessionStart", source="startup")))
    first += len(write_forbidden_line(repo))
    second = len(ask(repo, session_id="second"))
    sessions = {session["id"]: session["characters"] for session in repo.data("stats")["sessions"]}
    assert sessions == {"s": first, "second": second}


def test_never_used_lists_the_active_entries_without_a_count(repo):
    ask(repo)
    repo.data("retire", "one-database")
    assert repo.data("stats")["never_used"] == ["money-in-cents"]


def test_the_text_gives_each_total(repo):
    ask(repo)
    ask(repo, session_id="another")
    write_forbidden_line(repo)
    assert repo.run("stats").stdout.splitlines()[1:5] == [
        "Entries offered: 2 (1 different)",
        "Entries opened:  0",
        "Guards fired:    1",
        "Commits denied:  0",
    ]


def test_work_trees_share_their_counts(repo):
    repo.git("worktree", "add", "-q", "../linked")
    repo.data("show", LESSON, cwd="../linked")
    assert repo.data("stats")["opened"] == {LESSON: 1}


def test_counting_leaves_the_work_tree_alone(repo):
    before = repo.snapshot()
    ask(repo)
    assert (repo / COUNTS).exists()
    assert repo.snapshot() == before


def test_no_word_of_a_prompt_or_of_code_is_kept(repo):
    ask(repo)
    write_forbidden_line(repo)
    kept = {json.loads(line)[2] for line in repo.read(COUNTS).splitlines()}
    assert kept == {LESSON, "s"}


@pytest.mark.parametrize(
    "obstruct", [os.mkdir, os.mkfifo, lambda path: os.symlink("/no/such/folder/file", path)]
)
def test_a_hook_that_cannot_count_answers_as_usual(repo, obstruct):
    (repo / ".git/memtoad").mkdir()
    obstruct(repo / COUNTS)
    reply = repo.hook("UserPromptSubmit", prompt=PROMPT)
    assert LESSON in context(reply)
    assert "systemMessage" not in reply


def test_the_oldest_counts_make_way(repo):
    project = Project.at(str(repo.root))
    counts.count_entries(project, "opened", ["first"])
    for batch in range(30):
        counts.count_entries(project, "opened", [f"entry-{batch}-{n}" for n in range(1000)])
    opened = read_stats(project, Diary.read(project)).opened
    assert (opened["first"], opened["entry-29-999"]) == (0, 1)
    assert sum(map(os.path.getsize, counts.count_files(project))) < 1_000_000


def test_two_hooks_that_both_find_the_file_full_keep_its_counts(repo, monkeypatch):
    project = Project.at(str(repo.root))
    counts.count_entries(project, "opened", ["first"])

    def full_and_just_moved_by_the_other(path):
        os.replace(path, counts.count_files(project)[0])
        return 10**6

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "getsize", full_and_just_moved_by_the_other)
        counts.count_entries(project, "opened", ["second"])
    assert read_stats(project, Diary.read(project)).opened["first"] == 1


def test_parallel_hooks_lose_no_count(repo):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: ask(repo, session_id=f"s{number}"), range(6)))
    assert repo.data("stats")["offered"] == {LESSON: 6}


def test_a_damaged_line_costs_only_itself(repo):
    project = Project.at(str(repo.root))
    diary = Diary.read(project)
    good = b'[1790000000, "opened", "one-database", 1]\n'
    times = st.integers().map(lambda time: f'[{time}, "denied", "commit", 1]'.encode())

    @given(st.binary() | times | st.integers(0, len(good) - 2).map(lambda end: good[:end]))
    def check(damage):
        repo.write(COUNTS, good + damage + b"\n" + good)
        assert read_stats(project, diary).opened == {"one-database": 2}

    check()


def test_the_briefings_cost_is_shown(repo):
    characters = len(repo.data("brief")["text"])
    cost = {"characters": characters, "limit": 60_000, "named": 3, "active": 3}
    assert repo.data("stats")["briefing"] == cost
    assert f"{characters:,} characters" in repo.run("stats").stdout
