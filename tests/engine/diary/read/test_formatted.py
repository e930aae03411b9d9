"""A guard means the same after a markdown formatter has been over the file."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.lint import entry_findings
from memtoad.diary.read.entries import parse_entries, parse_entry
from memtoad.diary.write.changes import Occasion, SaveReport
from memtoad.diary.write.save import edited_texts
from memtoad.text.dates import today
from tests.support import LESSONS, Repo

GUARD = {
    "when": "adding a timestamp, computing a due date, or anything else that makes this line wrap",
    "applies_to": ["src/billing/**", "!src/billing/tests/__init__.py", "lib/some long folder/*.py"],
    "forbid": r"\butcnow\( *\)|__now__",
    "forbid_command": r"^make  client$",
    "tags": ["billing", "time"],
}
FORMATTERS = ["prettier --prose-wrap always --parser markdown", "mdformat --wrap 50 -"]
FORMATTERS += ["prettier --prose-wrap never --parser markdown", "mdformat --wrap no -"]


def saved(**fields):
    lesson = {"slug": "no-utcnow", "rule": "No utcnow.", "why": "It has no zone.", **fields}
    return edited_texts({}, {"lessons": [lesson]}, Occasion(today()), SaveReport())[LESSONS]


def lesson(fields):
    return parse_entry("lesson", f"## no-utcnow\n\n**Rule**: R.\n\n**Why**: W.{fields}")


@pytest.mark.parametrize("formatter", FORMATTERS)
@pytest.mark.parametrize("adjacent", [False, True])
def test_a_guard_survives(tmp_path, formatter, adjacent):
    program = formatter.split()[0]
    if not shutil.which(program):
        pytest.skip(f"needs {program} on PATH")
    text = saved(**GUARD)
    if adjacent:  # as the first release wrote them
        prose, label, fields = text.partition("**When**")
        text = prose + label + fields.replace("\n\n", "\n")
    [entry] = parse_entries("lesson", Repo(tmp_path).sh(formatter, stdin=text))
    assert {name: getattr(entry, name) for name in GUARD} == GUARD


@pytest.mark.parametrize(
    "fields",
    [
        "\n\n**When**: logging **Applies to**: `src/**` **Forbid**:\n`a`,\n`b` **Tags**: x",
        " **Applies to**: `src/**` **Forbid**: `a|b`",
        "\n\n**Applies to**: src/\\*\\* **Forbid**: a|b",
    ],
)
def test_joined_fields_are_read(fields):
    entry = lesson(fields)
    assert (entry.why, entry.applies_to, entry.forbid) == ("W.", ["src/**"], "a|b")


def test_a_wrapped_exception_still_excludes():
    assert lesson("\n\n**Applies to**: `a/**` except\n`a/b/**`").applies_to == ["a/**", "!a/b/**"]


def test_a_label_that_prose_mentions_is_no_field():
    entry = lesson(" Fill in **Forbid**: with care, as in `` **Forbid**: `x` ``.")
    assert entry.forbid == ""


@given(st.lists(st.sampled_from(["**Forbid**: `x`", "**Tags**: a", " ", "\\", "- ", "a", "`"])))
def test_saved_text_never_becomes_a_field(pieces):
    text = " ".join("".join([*pieces, "."]).split())
    [entry] = parse_entries("lesson", saved(rule=text, why=text, when=text))
    assert (entry.statement, entry.why, entry.when) == (text, text, text)


@pytest.mark.parametrize("value", ["none", "None.", "n/a", "—", "_none_", "none (too vague)"])
def test_none_is_no_pattern(value):
    assert lesson(f"\n\n**Forbid**: {value}").forbid == ""


def test_none_in_backticks_is_a_pattern():
    assert lesson("\n\n**Forbid**: `None`").forbid == "None"


def test_a_pattern_that_a_formatter_can_change_is_reported():
    entry = lesson("\n\n**Applies to**: src/**/_.py\n\n**Forbid**: `x`")
    assert [finding.code for finding in entry_findings(entry)] == ["bare_pattern"]
