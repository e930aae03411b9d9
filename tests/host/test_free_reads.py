"""With default permissions, the advertised command opens entries and raises no prompt."""

import json
import shutil

import pytest

from tests.host.drive_host import bash, drive
from tests.support import SMALL_DIARY, SOURCE, Repo

SHOW = "memtoad-diary show money-in-cents no-naive-datetimes"
EXPLORE = {
    "name": "Agent",
    "input": {
        "description": "Look",
        "prompt": "Look around.",
        "subagent_type": "Explore",
        "run_in_background": False,
    },
}


@pytest.fixture
def scratch_home(tmp_path):
    (tmp_path / "client").mkdir()
    return tmp_path / "client"


@pytest.fixture
def install(copier, tmp_path):
    def run(folder="", **answers):
        repo = Repo.create(tmp_path / "Ann's shop", {"README.md": "A shop.\n"})
        project = Repo(repo / folder)
        for name, text in {**SMALL_DIARY, "src/app.py": ""}.items():
            project.write(name, text)
        copier.copy(project.root, **answers)
        return project

    return run


def trust(home, *folders):
    projects = {str(folder): {"hasTrustDialogAccepted": True} for folder in folders}
    (home / ".claude.json").write_text(json.dumps({"projects": projects}))


def opened(result):
    """Say for each tool call whether it printed the entry."""
    return ["Floats drifted" in str(block["content"]) for block in result.tool_results()]


def assert_reads_are_free(client, folder, home):
    steps = [bash(SHOW), bash("cd src"), bash(SHOW), EXPLORE, bash(SHOW)]
    result = drive(client, folder, "hello", steps, home=home)
    assert opened(result) == [True, False, True, True, False]
    assert "memtoad-diary show" in json.dumps(result.requests[0]["messages"])


@pytest.mark.parametrize("folder", ["", "apps/web shop"])
def test_reads_are_free_in_a_trusted_project(client, install, scratch_home, tmp_path, folder):
    project = install(folder)
    trust(scratch_home, tmp_path / "Ann's shop")
    assert_reads_are_free(client, project.root, scratch_home)


def test_reads_are_free_in_private_mode_without_trust(client, install, scratch_home):
    assert_reads_are_free(client, install(gitignore_mode="private").root, scratch_home)


def test_reads_are_free_with_the_plugin(client, install, copier_template, scratch_home, tmp_path):
    project = install(delivery="plugin")
    trust(scratch_home, project.root)
    plugin = tmp_path / "the plugin"
    shutil.copytree(copier_template, plugin)
    shutil.copytree(SOURCE / ".claude-plugin", plugin / ".claude-plugin")
    for args in (["marketplace", "add", str(plugin)], ["install", "memtoad@memtoad"]):
        drive(client, project.root, args=["plugin", *args], home=scratch_home)
    assert_reads_are_free(client, project.root, scratch_home)


def test_doctor_fix_frees_reads_in_an_untrusted_subfolder(client, install):
    project = install()
    project.data("doctor", "--fix")
    assert opened(drive(client, project / "src", "hello", [bash(SHOW)])) == [True]


def test_the_blocks_spelling_and_a_note_are_free_and_other_writing_is_not(client, install):
    project = install(gitignore_mode="private")
    commands = [
        "python3 .claude/memtoad show money-in-cents",
        "python3 .claude/memtoad status",
        "python3 .claude/memtoad note show this",
        "memtoad-diary retire money-in-cents",
    ]
    result = drive(client, project.root, "hello", [bash(command) for command in commands])
    asked = ["requires approval" in str(block["content"]) for block in result.tool_results()]
    assert asked == [False, False, False, True]
