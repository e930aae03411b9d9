import json
import sys

import pytest

from tests.support import SESSION, Repo

pytestmark = pytest.mark.usefixtures("shared_engines")
SETTINGS = ".claude/settings.json"


def test_local_settings_with_your_own_values_stay_ignored_after_uninstall(clone):
    clone.data("doctor", "--fix")
    name = ".claude/settings.local.json"
    clone.write(name, clone.read(name).replace("{", '{"env": {},', 1))
    clone.data("uninstall")
    assert (json.loads(clone.read(name)), clone.is_ignored(name)) == ({"env": {}}, True)


def test_a_dry_run_changes_nothing(ready):
    before = ready.snapshot()
    assert ready.data("uninstall", "--dry-run")["changes"][".claude/memtoad"] == "removed"
    assert ready.snapshot() == before


def test_shared_files_keep_what_the_user_wrote(ready):
    ready.append("CLAUDE.md", "A later rule.\n")
    ready.data("uninstall")
    assert ready.read("CLAUDE.md") == "# Shop\n\nOur rules.\n\nA later rule.\n"
    assert ready.read(SETTINGS) == '{\n    "model": "x"\n}\n'


def test_only_the_users_files_and_edited_skills_stay(ready):
    ready.append(".claude/skills/tidy/SKILL.md", "Mine.\n")
    ready.write(".claude/memtoad/diary/mine.py", "")
    ready.data("uninstall")
    left = {name for name in ready.snapshot() if name.startswith(".")}
    skill = {".claude/skills/tidy/SKILL.md"}
    assert left == {SETTINGS, *skill, ".claude/memtoad/diary/mine.py"}


def test_the_clone_forgets_memtoad(ready):
    ready.data("uninstall")
    assert "memtoad" not in (ready.read(".git/config") + ready.read(".git/info/exclude")).lower()


@pytest.fixture
def left_over(ready, tmp_path):
    """A clone with private notes, which has pulled a teammate's uninstall."""
    ready.data("note", "Mine alone.")
    root = tmp_path / "teammate"
    ready.git("clone", "-q", ".", root)
    teammate = Repo(root, (sys.executable, root / ".claude/memtoad"))
    teammate.data("uninstall")
    teammate.write(".copier-answers.yml", "_src_path: another template\n")
    teammate.commit()
    ready.git("pull", "-q", root, "main")
    return Repo(ready.root)


def test_a_pulled_uninstall_ends_the_git_hook_at_once(left_over):
    left_over.write("src/app.py", "more = 1\n")
    assert left_over.call(["git", "commit", "-qam", "Code"]).returncode == 0


def test_after_a_pulled_uninstall_the_clone_is_cleared(left_over):
    left_over.data("uninstall")
    assert "memtoad" not in left_over.read(".git/config").lower()
    for name in (".claude/settings.local.json", ".git/hooks/pre-commit", ".git/memtoad/engine"):
        assert not (left_over / name).exists()
    assert "Mine alone." in left_over.read(SESSION)
    assert left_over.git("status", "--porcelain") == ""
    assert left_over.error("uninstall")["code"] == "not_installed"
