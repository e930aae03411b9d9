import ast
import os
import re
import sys
from pathlib import Path

import pytest

from memtoad import cli
from memtoad.text.lines import counted
from memtoad_tools.cli import COMMANDS
from tests.support import SOURCE, Repo

SCRIPTS = Path(sys.executable).parent


def test_every_command_is_in_one_group():
    assert sorted(name for names in cli.GROUPS.values() for name in names) == sorted(COMMANDS)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_advice_repeats_the_installed_command_as_it_was_typed(repo, elsewhere, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    words = ["memtoad", "-C", "."] if elsewhere else ["memtoad"]
    repo.write(".claude/memtoad/__main__.py", "")
    typed = Repo(repo.root, words)
    typed.data("note", "Why it was done.")
    assert f"`{' '.join(words)} show NAME" in typed.run("brief").stdout
    assert f"`{' '.join(words)} restore FILE" in typed.run("restore").stdout
    repo.sh("git add -A && git commit -qm Note && echo 'x = 1' > new.py && git add new.py")
    assert f"`{' '.join(words)} note --stage" in typed.run("check", "--staged").stdout


def test_a_count_agrees_with_its_noun():
    counts = [counted(1, "entry"), counted(2, "active entry"), counted(0, "day")]
    assert counts == ["1 entry", "2 active entries", "0 days"]


NOUN = re.compile(
    r" (?!with )(?:\w+ )?(?:entries|(?:item|file|folder|rule|skill|line|commit|warning|error"
    r"|fault|note|lesson|decision|conflict|version|record|project|session|day|path|slug|author)s)\b"
)
# These are printed only for two or more.
NEVER_ONE = {
    ("advice.py", "len(vague) - 1"),
    ("commit_mode.py", "count"),
    ("commit_mode.py", "last_run.days_ago()"),
    ("commit_mode.py", "basis"),  # a word
    ("lint.py", "len(others)"),
    ("session_editor.py", "len(holders)"),
    ("collect.py", "count"),
    ("transfer.py", "count"),
    ("import_.py", "len(names)"),
    ("summary.py", "len(names)"),
    ("survey.py", "self.authors"),
}


def miscounts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and re.search(r"[a-z]\(e?s\)", str(node.value)):
            yield node.value
        if not isinstance(node, ast.JoinedStr):
            continue
        for value, after in zip(node.values, node.values[1:], strict=False):
            if isinstance(value, ast.FormattedValue) and isinstance(after, ast.Constant):
                number = ast.unparse(value.value)
                is_a_limit = number.rpartition(".")[2].isupper()
                is_safe = is_a_limit or (path.name, number) in NEVER_ONE
                if NOUN.match(after.value) and not is_safe:
                    yield f"{{{number}}}{after.value}"


def test_no_message_can_put_a_plural_after_one():
    paths = [*SOURCE.glob("memtoad/**/*.py"), *SOURCE.glob("memtoad_tools/**/*.py")]
    assert [(path.name, text) for path in paths for text in miscounts(path)] == []


@pytest.mark.parametrize(
    ("name", "line"),
    [("audit", "- `unknown_entry`: a `(→ slug)` leads nowhere."), ("mcp", '    {"mcpServers": ')],
)
def test_a_reference_is_printed_as_it_stands(name, line):
    assert f"\n{line}" in cli.parser_for(name, COMMANDS).format_help()
    assert f"\n{line}" in (SOURCE / "docs/commands.md").read_text(encoding="utf-8")
