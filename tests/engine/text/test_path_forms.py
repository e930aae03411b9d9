import unicodedata

import pytest

from memtoad.project import Project
from memtoad.text import globs, path_forms
from tests.support import context

FORMS = [("NFC", "NFD"), ("NFD", "NFC")]


@pytest.mark.parametrize(("written", "given"), FORMS)
def test_a_guard_holds_in_another_unicode_form(repo, written, given):
    pattern = unicodedata.normalize(written, "src/café/**")
    lesson = {"slug": "x", "rule": "No.", "why": "So.", "applies_to": [pattern], "forbid": "eval"}
    repo.save(lessons=[lesson])
    path = unicodedata.normalize(given, str(repo / "src/café/a.py"))
    tool_input = {"file_path": path, "content": "eval"}
    reply = repo.hook("PreToolUse", tool_name="Write", tool_input=tool_input)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize(("written", "given"), FORMS)
def test_a_cited_file_is_recalled_in_another_unicode_form(repo, written, given):
    rule = unicodedata.normalize(written, "Keep `src/café.py` sorted.")
    repo.save(lessons=[{"slug": "x", "rule": rule, "why": "So."}])
    tool_input = {"file_path": unicodedata.normalize(given, str(repo / "src/café.py"))}
    reply = repo.hook("PreToolUse", tool_name="Read", tool_input=tool_input)
    assert "sorted" in context(reply)


def test_the_root_is_known_in_another_unicode_form():
    assert Project("/caf\u00e9", "", "").relative("/cafe\u0301/src/a.py") == "src/a.py"


@pytest.mark.parametrize("ignores_case", [True, False])
def test_letter_case_counts_as_it_does_on_the_file_system(monkeypatch, ignores_case):
    monkeypatch.setattr(path_forms, "IGNORES_CASE", ignores_case)
    name = Project("/code/shop", "", "").relative("/Code/SHOP/a.py")
    assert (name == "a.py") == ignores_case
    assert globs.covers(["src/Billing/**"], "SRC/billing/a.py") == ignores_case


def test_piped_output_is_utf8_whatever_the_locale(repo):
    repo.save(note="café → 日本語")
    assert "café → 日本語" in repo.run("brief", PYTHONIOENCODING="cp1252").stdout
