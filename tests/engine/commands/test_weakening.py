"""An agent's command may weaken a guard only with the user's consent."""

import json

import pytest

from tests.support import LESSONS

GUARD = "no-naive-datetimes"
AGENT = {"CLAUDE_CODE_SESSION_ID": "s"}
NEW = [
    "add",
    "lesson",
    "Never print.",
    "--why",
    "Noise.",
    "--slug",
    "no-print",
    "--forbid",
    "print",
]
REWRITE = {"rule": "Any clock will do.", "why": "It is easier."}


def amend(**fields):
    return json.dumps({"amend": [{"slug": GUARD, **fields}]})


@pytest.mark.parametrize(
    ("batch", "said"),
    [
        (amend(forbid=""), "loses its Forbid field"),
        (amend(forbid="never"), "changes its Forbid"),
        (amend(applies_to=["src/billing/old.py"]), "narrows its Applies to"),
        (amend(rename="clocks", forbid=""), "is superseded"),
        (json.dumps({"retire": [{"slug": GUARD}]}), "is retired"),
        (json.dumps({"lessons": [{**REWRITE, "reverses": GUARD}]}), "is superseded"),
        (
            json.dumps({"lessons": [{**REWRITE, "slug": GUARD, "replace": True, "forbid": "x1"}]}),
            "changes its Forbid",
        ),
    ],
)
def test_a_save_is_refused_until_the_guard_is_named(repo, batch, said):
    before = repo.snapshot()
    error = repo.error("save", stdin=batch, MEMTOAD_WEAKEN="another", **AGENT)
    assert error["code"] == "weakens_guard"
    assert f"{GUARD} {said}" in error["message"]
    assert f"MEMTOAD_WEAKEN={GUARD}" in error["message"]
    assert repo.snapshot() == before
    repo.data("save", stdin=batch, MEMTOAD_WEAKEN=f"another,{GUARD}", **AGENT)
    assert repo.snapshot() != before


@pytest.mark.parametrize(
    "variable", ["CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID", "GEMINI_CLI", "OPENCODE"]
)
def test_each_agent_is_told_from_a_person(repo, variable):
    assert repo.error("retire", GUARD, **{variable: "1"})["code"] == "weakens_guard"
    assert repo.data("retire", GUARD)["diff"]


@pytest.mark.parametrize(
    "batch", [amend(applies_to=["src/**"]), amend(rename="clocks"), amend(why="Invoices moved.")]
)
def test_a_guard_that_blocks_no_less_needs_no_consent(repo, batch):
    assert repo.data("save", stdin=batch, **AGENT)["diff"]


def test_a_guard_under_a_repeated_slug_does_not_stop_other_saves(repo):
    repo.append(LESSONS, f"\n## {GUARD} (May 2026)\n\n**Rule**: No sleep.\n\n**Forbid**: `sleep`\n")
    assert repo.data(*NEW, **AGENT)["diff"]


def test_a_dry_run_shows_the_diff_and_warns(repo):
    done = repo.run("retire", GUARD, "--dry-run", **AGENT)
    assert (done.returncode, "MEMTOAD_WEAKEN" in done.stdout) == (0, True)


def test_an_agent_may_undo_its_own_guard_until_it_is_committed(repo):
    repo.data(*NEW, **AGENT)
    repo.data("undo", **AGENT)
    repo.data(*NEW, **AGENT)
    repo.commit()
    assert repo.error("undo", **AGENT)["code"] == "weakens_guard"
    repo.data("undo", MEMTOAD_WEAKEN="no-print", **AGENT)


def test_an_agent_without_a_session_may_not_undo_a_persons_guard(repo):
    repo.data(*NEW)
    assert repo.run("undo", GEMINI_CLI="1").returncode == 1
    assert "no-print" in repo.read(LESSONS)


def test_a_restore_may_not_drop_a_guard(repo):
    repo.data(*NEW)
    first = str(repo.data("restore", "lessons")["versions"][0]["version"])
    assert "no-print is deleted" in repo.error("restore", "lessons", first, **AGENT)["message"]
    repo.data("restore", "lessons", first, MEMTOAD_WEAKEN="no-print", **AGENT)
    assert "no-print" not in repo.read(LESSONS)
