"""`ingest` proposes lessons from transcripts, and writes nothing by itself."""

import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.diary.write.batch import validate
from memtoad.hosts import claude_folders
from memtoad_tools.ingest.corrections import correction
from memtoad_tools.ingest.mining import mine
from memtoad_tools.ingest.proposals import Proposals
from memtoad_tools.ingest.transcript import LINE_LIMIT, events
from tests.support import LESSONS

TRACE = "Exit code 1\nTraceback (most recent call last):\n  x\n\x1b[31mKeyError: 'PORT'\x1b[0m"
TOKEN = "ghp_" + "a1B2" * 9


def row(role, content, **fields):
    message = {"role": role, "content": content}
    return {"type": role, "timestamp": "2026-03-04T10:00:00Z", "message": message, **fields}


def call(tool, given, output="", failed=False, **fields):
    use = {"type": "tool_use", "id": "t", "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": failed}
    return [row("assistant", [use]), row("user", [result], **fields)]


def ran(command, error="", **fields):
    return call("Bash", {"command": command}, error, bool(error), **fields)


def write(path, rows, newline="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [line if isinstance(line, str) else json.dumps(line) for line in rows]
    path.write_bytes(newline.join(lines).encode())
    return path


def session(folder, *rows):
    path = Path(claude_folders.project_folder(str(folder)), f"{folder.name}.jsonl")
    return write(path, [row("user", "Hello", cwd=str(folder)), *rows])


@pytest.fixture
def rules(tmp_path):
    def mined(*rows):
        proposals = Proposals(Diary({}), "/shop")
        mine([write(tmp_path / "s.jsonl", rows)], proposals, lambda _: None)
        validate(proposals.batch(proposals.ranked()))
        return [proposal.rule for proposal in proposals.ranked()]

    return mined


def test_proposals_are_a_batch_for_save_and_are_not_repeated(repo):
    session(
        repo.root,
        *ran("pytest -q", TRACE),
        '{"type": "user", "mess',
        *call("Edit", {"file_path": str(repo / "src/app.py")}),
        "",
        "[1, 2]",
        *ran("pytest -q 2>&1 | tail -5"),
        row("assistant", "It failed because the port had no default."),
        row("user", "No, don't mock the database. Use the real one."),
        row("user", f"No, use the token {TOKEN} instead."),
    )
    before = repo.snapshot()
    data = repo.data("ingest")
    assert [lesson["rule"] for lesson in data["batch"]["lessons"]] == [
        "Don't mock the database. Use the real one.",
        "When `pytest -q` fails with `KeyError: 'PORT'`, look at `src/app.py`.",
    ]
    assert (data["broken_lines"], data["secrets_dropped"]) == (2, 1)
    piped = repo.run("ingest")
    assert "broken lines skipped: 2" in piped.stderr
    assert repo.snapshot() == before

    assert len(repo.data("save", stdin=piped.stdout)["added"]) == 2
    assert "because the port had no default" in repo.read(LESSONS)
    again = repo.data("ingest")
    assert (again["batch"], again["already_known"]) == ({"lessons": []}, 2)


def test_only_this_projects_sessions_are_read(repo):
    assert repo.data("ingest")["transcripts"] == 0
    assert repo.error("ingest", "missing.jsonl")["code"] == "not_found"
    session(repo / "api", row("user", "No, always use tabs in Go."))
    session(repo.root.with_name("shop-api"), row("user", "No, always use spaces in C."))
    assert [found["rule"] for found in repo.data("ingest")["proposals"]] == [
        "Always use tabs in Go."
    ]


@pytest.mark.parametrize(
    ("steps", "rule"),
    [
        (
            [*ran("python a.py", "python: not found"), *ran("python3 a.py")],
            "Run `python3 a.py`, not `python a.py`.",
        ),
        (
            [*ran("cd /shop && pytest", TRACE), *ran("ls"), *ran("PORT=1 pytest")],
            "Run `PORT=1 pytest`, not `pytest`.",
        ),
        (
            [*ran("npm test", "jest: not found"), *ran("npm install"), *ran("npm test")],
            "When `npm test` fails with `jest: not found`, first run `npm install`.",
        ),
    ],
)
def test_a_command_that_was_mended_becomes_a_lesson(rules, steps, rule):
    assert rules(*steps) == [rule]


@pytest.mark.parametrize(
    "steps",
    [
        [*ran("make", TRACE), *ran("git add -A")],
        [*ran("make", TRACE), *ran("git status"), *ran("make")],
        [*ran("ls a", "No such file"), *ran("mkdir a"), *ran("ls a")],
        [*ran("pytest", TRACE), *ran("pytest tests/one.py")],
        [*ran("make", "Not allowed", toolDenialKind="user-rejected"), *ran("make -j2")],
        [row("user", "No, always use tabs.", isSidechain=True)],
        [row("user", "No, always use tabs.", isMeta=True)],
        [row("user", "No, always use tabs.", isCompactSummary=True)],
        [row("user", "Add a login page, and never log emails.")],
        [*ran("mysql shop", "Access denied"), *ran("mysql shop -phunter22")],
        [*ran("deploy", "Error: no auth"), *ran(f"deploy -v {'x ' * 90}{TOKEN}")],
        [*ran("deploy", "Error: no auth"), *ran("export DB_PASS=swordfish"), *ran("deploy")],
    ],
)
def test_noise_and_secrets_propose_nothing(rules, steps):
    assert rules(*steps) == []


def test_the_reason_for_rejecting_a_call_is_a_correction(rules):
    refusal = "The user doesn't want to proceed. To tell you how, the user said:\nuse pnpm, not npm"
    assert rules(*ran("npm i", refusal)) == ["Use pnpm, not npm."]


@pytest.mark.parametrize(
    "message",
    [
        "No problem, carry on with the tests.",
        "No, thanks.",
        "Don't worry about the failing build.",
        "Never mind, I found the config file.",
        "Why do we always restart the worker?",
        "Now add a settings page.",
        "<command-name>/clear</command-name> never use this",
    ],
)
def test_ordinary_talk_is_not_a_correction(message):
    assert correction(message, "", replying=True) is None


def test_an_enormous_line_is_skipped_without_being_held(tmp_path):
    said = json.dumps(row("user", "No, always use tabs."))
    path = write(tmp_path / "s.jsonl", ["\ufeff" + said, "x" * 10 * LINE_LIMIT, said], "\r\n")
    proposals = Proposals(Diary({}), "/shop")
    tracemalloc.start()
    tally = mine([path], proposals, lambda _: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * LINE_LIMIT
    assert (tally.lines, tally.oversized, tally.broken) == (3, 1, 0)
    assert [found.seen for found in proposals.ranked()] == [2]


WORDS = st.sampled_from("type text content input command tool_use tool_result is_error".split())
JSON = st.recursive(
    st.none() | st.integers() | WORDS | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)


@given(st.sampled_from(["user", "assistant"]), JSON)
def test_a_row_of_any_shape_is_read(role, content):
    assert all(isinstance(event.text, str) for event in events(row(role, content)))


@given(st.text(), st.text(max_size=10) | st.just("2026-02-30"))
def test_any_correction_makes_a_batch_that_save_accepts(text, day):
    proposals = Proposals(Diary({}), "/shop")
    if found := correction(f"No, always use tabs {text}", day, replying=True):
        proposals.offer(found, [text])
    validate(proposals.batch(proposals.ranked()))
