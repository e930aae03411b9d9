import json
import os
import shutil
import sys

import pytest

from memtoad import interpreter
from memtoad.install import doctor
from memtoad.install.doctor import examine, not_set_up
from memtoad.project import CONFIG, Project
from tests.support import SESSION, SOURCE, Repo

SETTINGS = ".claude/settings.json"


def codes(repo, *args, code=1):
    return {finding["code"] for finding in repo.data("doctor", *args, code=code)["findings"]}


def test_a_fresh_clone_lacks_what_git_cannot_carry(clone):
    assert codes(clone) == {"clone", "subfolder"}


def test_fix_sets_a_clone_up_without_touching_a_tracked_file(clone):
    assert (codes(clone, "--fix", code=0), clone.git("status", "--porcelain")) == (set(), "")


def test_fix_mends_a_hook_that_runs_twice(ready):
    settings = json.loads(ready.read(SETTINGS))
    handler = settings["hooks"]["PreToolUse"][0]["hooks"][0]
    handler["command"] = "sh .claude/memtoad/hook.sh"
    ready.write(SETTINGS, json.dumps(settings))
    assert "double_registration" in codes(ready)
    assert codes(ready, "--fix", code=0) == set()


def test_a_deleted_block_is_found(ready):
    ready.write("CLAUDE.md", "# Shop\n")
    assert codes(ready) == {"out_of_date"}


def test_fix_never_untracks_a_file(ready):
    ready.data("note", "Mine alone.")
    ready.git("add", "-f", SESSION)
    assert codes(ready, "--fix") == {"mode"}


def test_a_hook_that_stays_silent_is_found(ready):
    ready.write(".claude/memtoad/hook.sh", "")
    assert codes(ready) == {"hook_failed"}


@pytest.mark.parametrize("name", ["engine.zip", "hook.sh"])
def test_a_missing_file_of_the_engine_is_found(ready, name):
    (ready / ".claude/memtoad" / name).unlink()
    assert "missing_file" in {finding.code for finding in examine(Project.at(str(ready.root)))}


def test_an_archive_that_does_not_match_its_hash_is_found(ready):
    ready.write(".claude/memtoad/engine.zip", "another")
    assert "engine_changed" in codes(Repo(ready.root))


def test_a_missing_python_comes_first(ready):
    os.symlink(shutil.which("git"), ready.write("../bin/empty", "").with_name("git"))
    findings = ready.data("doctor", code=1, PATH=str(ready / "../bin"))["findings"]
    assert findings[0]["code"] == "interpreter"


def test_a_clone_without_the_exclude_rules_only_gets_a_note(ready):
    ready.write(".git/info/exclude", "# Memtoad\n/.claude/settings.local.json\n# End Memtoad\n")
    assert codes(ready, code=0) == {"clone"}


@pytest.mark.parametrize("suffix", ["", ".rej"])
def test_a_conflict_that_an_update_left_in_a_skill_is_found(ready, suffix):
    ready.write(f".claude/skills/startup/SKILL.md{suffix}", "<<<<<<< before updating\n")
    assert codes(ready) == {"update_conflict"}


@pytest.mark.parametrize("location", ["{}/gone", "{}", "git+file://{}/gone"])
def test_an_unreachable_source_is_only_a_warning(ready, location):
    answers = f"_commit: abc1234\n_src_path: {location.format(ready.root)}\n"
    ready.write(".copier-answers.yml", answers)
    assert codes(ready, code=0) == {"unreachable_source"}


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    def install(repository):
        folder = tmp_path / "claude/plugins"
        folder.mkdir(parents=True)
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder.parent))
        plugins = {"memtoad@memtoad": [{"installPath": str(SOURCE)}]}
        (folder / "installed_plugins.json").write_text(json.dumps({"plugins": plugins}))
        known = {"memtoad": {"source": {"source": "github", "repo": repository}}}
        (folder / "known_marketplaces.json").write_text(json.dumps(known))

    return install


def test_the_original_plugin_is_found_while_it_is_enabled(ready, install_plugin):
    install_plugin("humantypo/memtoad")
    assert codes(ready) == {"original_plugin"}
    ready.write("../claude/settings.json", '{"enabledPlugins": {"memtoad@memtoad": false}}')
    assert codes(ready, code=0) == set()


def test_the_original_plugin_is_not_offered_as_the_template(install_plugin, tmp_path, monkeypatch):
    install_plugin("humantypo/memtoad")
    monkeypatch.chdir(tmp_path)
    assert "humantypo" not in not_set_up().message


def test_a_disabled_plugin_is_found(ready, install_plugin):
    install_plugin("team/memtoad")
    ready.write(CONFIG, ready.read(CONFIG).replace('"project"', '"plugin"'))
    ready.write("../claude/settings.json", '{"enabledPlugins": {"memtoad@memtoad": false}}')
    assert "plugin_disabled" in {finding.code for finding in examine(Project.at(str(ready.root)))}


def test_a_clone_without_the_engine_is_told_to_recopy(clone, monkeypatch):
    shutil.rmtree(clone / ".claude")
    monkeypatch.chdir(clone.root)
    assert "copier recopy" in not_set_up().message


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on PATH. Its `python3` is the Store's stub."""
    (tmp_path / "python3").write_text("#!/bin/sh\necho 'Get it from the Store.' >&2\nexit 49\n")
    (tmp_path / "python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    interpreter.first_working.cache_clear()
    yield tmp_path
    interpreter.first_working.cache_clear()


def test_a_working_python3_needs_no_word():
    assert list(doctor.python_findings()) == []


def test_another_name_gets_a_note_on_hooks_and_skills(programs):
    (programs / "python").symlink_to(sys.executable)
    [finding] = doctor.python_findings()
    assert finding.level == "note"
    assert "the hooks and git use `python`" in finding.message


@pytest.mark.usefixtures("programs")
def test_no_python_at_all_is_an_error():
    [finding] = doctor.python_findings()
    assert finding.level == "error"
    assert "No Python works" in finding.message


def test_a_hook_suggests_the_python_that_launched_it(repo, monkeypatch):
    repo.write(".claude/memtoad/__main__.py", "")
    monkeypatch.setenv("MEMTOAD_PYTHON", "py -3")
    assert Project.at(repo.root).command == "py -3 .claude/memtoad"
