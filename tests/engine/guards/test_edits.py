import json

import pytest

from memtoad.diary.read.entries import parse_entries
from memtoad.guards.lines import judge_edit
from memtoad.hosts.messages import SILENCE, FileUse, Replacement
from memtoad.project import Project
from memtoad.session_facts import SessionFacts
from tests.support import LESSONS, SMALL_DIARY

LESSON = SMALL_DIARY[LESSONS]
OLD = "start = datetime.utcnow()\ntotal = 1\n"
CELLS = [{"id": "a", "source": ["utcnow()"]}, {"id": "b", "source": ["x"]}]


@pytest.fixture
def judge(tmp_path):
    def judge(action, text=OLD, lesson=LESSON, name="src/billing/due.py", **fields):
        path = tmp_path / "file"
        path.write_bytes(text.encode())
        entries = parse_entries("lesson", lesson)
        file = FileUse(str(path), action, **fields)
        return judge_edit(Project.at(str(tmp_path)), SessionFacts("s", ""), file, name, entries)

    return judge


def test_a_denial_quotes_the_line_the_rule_and_the_reason(judge):
    denial = judge("write", content=OLD + "end = utcnow()").denial
    quotes = ["`end = utcnow()`", "Never call `datetime.utcnow()`", "invoices moved by a day"]
    assert [quote for quote in quotes if quote not in denial] == []


@pytest.mark.parametrize(
    ("text", "replacement", "denied"),
    [
        (OLD.replace("\n", "\r\n"), Replacement("1\n", "utcnow()\n"), True),
        (OLD, Replacement("start", "begin"), False),
        ("utc()", Replacement("utc", "utcnow"), True),
        ("now\nnow()", Replacement("now", "utcnow"), False),
        ("now\nnow()", Replacement("now", "utcnow", everywhere=True), True),
        ("", Replacement("absent", "utcnow()"), True),
        ("", Replacement("a = utcnow()", "b = utcnow()"), False),
    ],
)
def test_a_replacement_is_judged_by_the_lines_that_it_leaves(judge, text, replacement, denied):
    assert bool(judge("replace", text, replacements=[replacement]).denial) == denied


@pytest.mark.parametrize(("cell", "denied"), [("a", False), ("b", True), ("unknown", False)])
def test_a_notebook_cell_is_compared_with_its_own_source(judge, cell, denied):
    reply = judge("write_cell", json.dumps({"cells": CELLS}), content="utcnow()", cell=cell)
    assert bool(reply.denial) == denied


def test_a_cell_of_an_unreadable_notebook_is_all_new(judge):
    assert judge("write_cell", "{", content="utcnow()").denial


def test_a_file_that_the_guard_does_not_watch_passes(judge):
    assert judge("write", content=OLD * 2, name="src/other.py") == SILENCE


def test_a_retired_guard_denies_nothing(repo, judge):
    assert judge("write", content=OLD * 2).denial
    repo.data("retire", "no-naive-datetimes")
    assert judge("write", content=OLD * 2, lesson=repo.read(LESSONS)) == SILENCE


@pytest.mark.parametrize("pattern", ["(", "(a+)+$"])
def test_a_broken_pattern_is_reported_once(judge, pattern):
    edit = {"content": "a" * 60 + "!", "lesson": LESSON.replace(r"\butcnow\(", pattern)}
    assert "pattern of no-naive-datetimes" in judge("write", **edit).notice
    assert judge("write", **edit) == SILENCE


@pytest.mark.parametrize(
    ("tool", "fields"),
    [
        ("Edit", {"old_string": "1", "new_string": "utcnow()"}),
        ("Write", {"content": OLD * 2}),
        ("MultiEdit", {"edits": [{"old_string": "1", "new_string": "x.utcnow()"}]}),
        ("NotebookEdit", {"new_source": "utcnow()"}),
    ],
)
def test_the_hook_denies_each_of_the_hosts_editing_tools(repo, tool, fields):
    tool_input = {"file_path": str(repo.write("src/billing/due date.py", OLD)), **fields}
    reply = repo.hook("PreToolUse", tool_name=tool, tool_input=tool_input)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_sound_guard_denies_beside_many_runaways(judge):
    entries = [LESSON.replace(r"\butcnow\(", r"(utc)+now\(")]
    for number in range(25):
        entry = LESSON.replace("no-naive-datetimes", f"runaway-{number}")
        entries.insert(0, entry.replace(r"\butcnow\(", f"(a+)+b{number}"))
    reply = judge("write", content=f"{'a' * 60}\nutcnow()", lesson="\n".join(entries))
    assert "breaks no-naive-datetimes" in reply.denial
    assert "skipped 22 more" in reply.notice


def test_a_minified_line_does_not_switch_a_guard_off(judge):
    lesson = LESSON.replace(r"\butcnow\(", ".*password.*=")
    reply = judge("write", content=f"{'x;' * 50_000}\npassword = 1", lesson=lesson)
    assert "`password = 1`" in reply.denial
