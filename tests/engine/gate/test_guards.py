"""Guards and the gate, for the agent's edits and for people's commits."""

import pytest

from memtoad.guards.guard import Guard
from tests.support import LESSONS, SESSION, Repo

FILE = "src/billing/due date.py"
OLD = "start = datetime.utcnow()\ntotal = 1\n"


def edit(repo, tool="Edit", path=FILE, **fields):
    tool_input = {"file_path": str(repo / path), **fields}
    reply = repo.hook("recall", "PreToolUse", tool_name=tool, tool_input=tool_input) or {}
    return reply.get("hookSpecificOutput", {}).get("permissionDecisionReason") or reply.get(
        "systemMessage"
    )


def test_an_edit_that_adds_a_forbidden_line_is_denied(repo):
    repo.write(FILE, OLD.replace("\n", "\r\n"))
    reason = edit(repo, old_string="1", new_string="utcnow()")
    assert "Never call `datetime.utcnow()`" in reason
    assert "invoices moved by a day" in reason
    assert edit(repo, "Write", content=OLD + OLD)
    assert edit(repo, "MultiEdit", edits=[{"old_string": "1", "new_string": "x.utcnow()"}])
    assert edit(repo, "NotebookEdit", new_source="utcnow()")


def test_existing_waived_and_other_lines_pass(repo):
    repo.write(FILE, OLD)
    assert not edit(repo, "Write", content="if x:\n    start = datetime.utcnow()\n")
    assert not edit(repo, old_string="start", new_string="begin")
    assert not edit(repo, old_string="1", new_string="utcnow()  # no-naive-datetimes: a log line")
    assert not edit(repo, "Write", "src/other.py", content=OLD)
    repo.data("retire", "no-naive-datetimes")
    assert not edit(repo, "Write", content=OLD * 2)


@pytest.mark.parametrize("pattern", ["(", "(a+)+$"])
def test_a_broken_pattern_is_reported_once_and_blocks_nothing(repo, pattern):
    repo.write(LESSONS, repo.read(LESSONS).replace(r"\butcnow\(", pattern))
    line = "a" * 60 + "!"
    assert "blocks nothing" in edit(repo, "Write", content=line)
    assert edit(repo, "Write", content=line) is None
    repo.write(FILE, line)
    repo.git("add", "-A")
    assert "bad_guard" in [f["code"] for f in repo.data("check", "--staged")["warnings"]]


def test_a_runaway_pattern_is_stopped_without_signals_too(monkeypatch):
    monkeypatch.delattr("signal.SIGALRM")
    assert Guard("g", [], "b+", "", "").search(["a", "b"]) == [1]
    runaway = Guard("g", [], "(a+)+$", "", "")
    assert (runaway.search(["a" * 60 + "!"]), bool(runaway.problem)) == ([], True)


def errors(repo, *args, code=1):
    return [
        (f["code"], f["file"], f["line"]) for f in repo.data("check", *args, code=code)["errors"]
    ]


def test_check_staged_and_range_apply_the_rule_and_the_guards(repo):
    name = 'src/billing/é "x".py'
    repo.write(name, "++ b\n" + OLD)
    repo.git("add", "-A")
    assert errors(repo, "--staged") == [
        ("no_diary_update", "staged changes", 0),
        ("guard", name, 2),
    ]
    repo.commit()
    first = repo.git("rev-parse", "--short=10", "HEAD")
    repo.git("mv", name, FILE)
    repo.data("note", "Renamed.")
    repo.git("add", "-A")
    assert errors(repo, "--staged", code=0) == []
    repo.commit()
    repo.write("a.py", "")
    repo.commit("Trivial [skip diary]")
    repo.git("revert", "--no-edit", "HEAD")
    assert errors(repo, "--range", "HEAD~4..HEAD") == [
        ("no_diary_update", first, 0),
        ("guard", name, 2),
    ]
    assert repo.error("check", "--range", "nothing..HEAD")["code"] == "bad_range"

    hits = repo.data("guard", "test", "no-naive-datetimes")["hits"]
    assert [(hit["commit"][:10], hit["line"]) for hit in hits] == [(first, 2)]
    trial = ("guard", "test", "new", "--forbid", "total", "--applies-to", "*.py", "--line", "total")
    assert len(repo.data(*trial)["hits"]) == 2


def test_a_range_says_that_it_cannot_see_an_ignored_diary(tmp_path):
    repo = Repo.with_diary(tmp_path, "hybrid")
    repo.write("a.py", "")
    repo.commit()
    (repo / SESSION).unlink()
    assert SESSION in repo.data("check", "--range", "HEAD~..HEAD")["notes"][0]["message"]


def test_a_repository_without_a_diary_is_not_gated(tmp_path):
    repo = Repo.create(tmp_path)
    repo.sh("echo x >> src/app.py; git add -A")
    assert errors(repo, "--staged", code=0) == []


def test_excluded_files_and_a_comment_on_an_old_line_pass(repo):
    repo.write(LESSONS, repo.read(LESSONS).replace("/**`", "/**`, `!src/billing/tests/`"))
    assert not edit(repo, "Write", "src/billing/tests/a.py", content=OLD)
    repo.write(FILE, OLD)
    assert not edit(repo, old_string="()", new_string="()  # TODO: move to aware datetimes soon")
