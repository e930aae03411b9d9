import subprocess

import pytest

from memtoad.project import CONFIG, Project
from memtoad.recall.advertised import SHORT_COMMAND, command_for, provide_short_command
from tests.support import Repo


@pytest.fixture
def project(tmp_path):
    return Project.at(str(Repo.with_diary(tmp_path / "Ann's $hop {1}").root))


@pytest.fixture
def startup(tmp_path, monkeypatch):
    script = tmp_path / "startup.sh"
    script.write_text("export THEIRS=1")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(script))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    return script


def shell(script, folder):
    return subprocess.check_output(["bash", "-c", script], cwd=folder, text=True)


def test_outside_a_session_the_command_runs_from_any_folder(project, tmp_path):
    provide_short_command(project)
    assert "integer cents" in shell(f"{command_for(project)} show money-in-cents", tmp_path)


@pytest.mark.parametrize("caller", ["", "env", "echo | xargs"])
def test_the_short_command_runs_from_any_folder(project, startup, tmp_path, caller):
    provide_short_command(project)
    script = f"{startup.read_text()}{caller} {SHORT_COMMAND} show money-in-cents"
    assert "integer cents" in shell(script, tmp_path)


def test_in_another_work_tree_the_short_command_reads_the_diary_there(project, startup, tmp_path):
    main, linked = Repo(project.root), Repo(tmp_path / "linked")
    main.write(CONFIG, '{"format": 1}')
    main.commit()
    main.git("worktree", "add", "-q", linked.root)
    linked.save(lessons=[{"slug": "feed-the-walrus", "rule": "Feed it daily.", "why": "It bit."}])
    provide_short_command(project)
    command = command_for(Project.at(str(linked.root)))
    assert "It bit." in shell(f"{startup.read_text()}{command} show feed-the-walrus", linked.root)


def test_only_the_session_that_has_the_short_command_is_told_of_it(project, startup, monkeypatch):
    provide_short_command(project)
    monkeypatch.delenv("CLAUDE_ENV_FILE")
    assert command_for(project) == SHORT_COMMAND
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "two")
    assert command_for(project) != SHORT_COMMAND


def test_a_resumed_session_keeps_its_script_as_it_is(project, startup):
    provide_short_command(project)
    provide_short_command(project)
    assert startup.read_text().startswith("export THEIRS=1\n")
    assert startup.read_text().count("export PATH") == 1


def test_a_script_that_cannot_be_written_leaves_the_full_command(project, startup, monkeypatch):
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(startup / "below-a-file"))
    provide_short_command(project)
    assert command_for(project).startswith("python3 ")
