import contextlib
import random
import re

import pytest

from memtoad.diary.read.entries import parse_entry
from memtoad.guards.faults import guard_faults
from memtoad.guards.guard import Budget
from tests.engine.gate.agent import project

SRC = "**Applies to**: `src/**`\n\n"
EVAL = "\n\n**Forbid**: `eval`"


def faults(repo, body):
    entry = parse_entry("lesson", f"## a-rule (May 2026)\n\n**Rule**: A.\n\n**Why**: B.\n\n{body}")
    return [finding.message for finding in guard_faults(project(repo), [entry], Budget())]


def test_each_fault_is_named_once(repo):
    cases = {
        EVAL: "guards nothing",
        "**Applies to**: `!src/**`" + EVAL: "guards nothing",
        "**Applies to**: `src/**`, `!*.py`" + EVAL: "no file with `src/**`",
        "**Applies to**: `src/**`, `scr/**`" + EVAL: "no file with `scr/**`.",
        "**Applies to**: `src\\*.py`" + EVAL: "guards no file",
        "**Applies to**: `" + "{a,b}" * 40 + "`" + EVAL: "over 256 forms",
        SRC + "**Forbid**: `eval(`": "not a valid",
        SRC + "**Forbid**: `eval|`": "every line",
        SRC + "**Forbid**: `.+`": "every line",
        "**Forbid command**: `.*`": "every command",
        r"**Forbid command**: `curl .*\|\s*(ba)?sh`": "does not even deny",
        "**Forbid command**: `cd web && make`": "does not even deny",
        "**Forbid command**: `DEBUG=1 make`": "does not even deny",
        '**Forbid command**: `git commit -m "wip"`': "does not even deny",
    }
    for body, expected in cases.items():
        assert [expected in message for message in faults(repo, body)] == [True], body


def test_a_line_that_looks_like_a_guard_is_reported(repo):
    for line in [
        "**Forbids**: `eval`",
        "**Forbid**：`eval`",
        "**Frobid**: `eval`",
        "**Forbidden pattern:** `eval`",
        "**Forbid commands**: `make`",
        "**Forbid** `eval`",
        "*Forbid*: `eval`",
        "Forbid: eval",
        "**Forbids**: eval",
        "**Forbid**:\n- `eval`\n- exec",
        "### Forbid\n\n`eval`",
        "| Forbid | `eval` |",
        "**Apply to**: src/**",
        "**Forbid**:\n- `eval`\n\n- `exec`",
        "**Forbid**: `eval` (unsafe), `exec`",
        "**Forbid**: regex `eval`",
        "**Forbid**:\n```\neval\n\nexec\n```",
    ]:
        assert ["not read" in message for message in faults(repo, SRC + line)] == [True], line


@pytest.mark.parametrize(
    "value",
    ["`a`; `b`", "`a`\n- `b`", "\n1. `a`\n2. `b`", "\n~~~\na\nb\n~~~", "`a`\n**Forbid**: `(?i)B`"],
)
def test_every_pattern_of_a_field_is_read(value):
    entry = parse_entry(
        "lesson", f"## a-b\n\n**Applies to**:\n```\nx/*\n```\n\n**Forbid**: {value}"
    )
    assert entry.applies_to == ["x/*"]
    assert re.findall(entry.forbid, "A a b") == ["a", "b"]


def test_sound_guards_and_prose_get_no_warning(repo):
    repo.sh("mkdir dist; touch dist/a.js; echo dist >> .gitignore")
    for body in [
        SRC + r"**Forbid**: `\S`",
        SRC + "**Forbid**: `eval` (use `ast`, `json`)",
        SRC + "**Forbid**: `eval`; `exec`\n\n**Forbid**: `compile`",
        SRC + "**Forbid**:\n1. `eval`\n2. `exec`",
        SRC + "**Forbid**:\n~~~\neval\nexec\n~~~",
        SRC + "1. **Forbid**: `eval`",
        SRC + "**Forbid**: none",
        "**Applies to**: `dist/**`" + EVAL,
        "**Applies to**: `{a,b,src}/**/*.{a,b,c,d,e,py}{a,b,c,d,}`" + EVAL,
        "Forbidden: the API answers so.\n\nApplies to `main` only.\n\n```\nForbid: `x`\n```",
        r"**Forbid command**: `rm -rf /(;|\s|$)`",
        r"**Forbid command**: `(?i)git push .*(--force|-f)\b`",
        r"**Forbid command**: `\s--no-verify`",
        "**Forbid command**: `pip install `",
        "**Forbid command**: `.*DEBUG=1`",
    ]:
        assert faults(repo, body) == [], body


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_any_valid_pattern_can_be_judged(repo):
    pieces = ["a", " ", "(", ")", "(?:", "(?!", "|", "[", "]", "^", "\\", "*", ".", "%s", "'"]
    chance = random.Random(1)
    for _ in range(100):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        with contextlib.suppress(re.error):
            re.compile(pattern)
            assert len(faults(repo, f"**Forbid command**: `{pattern}`")) <= 1


def test_save_and_check_each_tell_of_a_missing_folder_once(repo):
    guard = ("--slug", "never-call-eval", "--why", "B.", "--forbid", "eval")
    saved = repo.data("add", "lesson", "No eval.", *guard, "--applies-to", "src/later/**")
    assert ["guards no file" in warning for warning in saved["warnings"]] == [True]
    checked = repo.run("check")
    assert (checked.returncode, checked.stdout.count("src/later")) == (0, 1)
    assert "guards nothing there" in checked.stdout


def test_a_guard_in_the_session_file_is_reported(repo):
    path = repo / "diary/session_context.md"
    path.write_text("# Session\n\n## Current State\n\nFine." + EVAL + "\n")
    assert "session_context.md:7" in repo.run("check").stdout
