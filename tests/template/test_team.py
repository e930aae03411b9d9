"""What one person installs has to work for the next."""

import json
import re
import shlex
import shutil
import sys

import pytest

from tests.support import Repo

ANSWERS = ".copier-answers.yml"
SETTINGS = ".claude/settings.json"


@pytest.fixture
def remote(template, tmp_path):
    """A bare repository that has the template's commit."""
    bare = tmp_path / "our remote"
    template.git(
        "init", "-q", "--bare", "-b", template.git("branch", "--show-current").strip(), bare
    )
    template.git("remote", "add", "origin", bare)
    template.git("push", "-q", "origin", "HEAD")
    return bare


def teammate_of(project):
    project.commit()
    root = project.root.with_name("teammate")
    project.git("clone", "-q", ".", root)
    return Repo(root, (sys.executable, root / ".claude/memtoad"))


def test_a_teammate_updates_what_came_from_a_dirty_clone(project, template, remote):
    template.write("stray.txt", "x")
    assert "Uncommitted changes" in project.copier("copy", "../template", ".")
    teammate = teammate_of(project)
    template.append("skills/startup/SKILL.md", "\nA newer line.\n")
    template.commit()
    template.git("push", "-q", "origin", "HEAD")
    shutil.rmtree(template.root)
    teammate.copier("update")
    assert "A newer line." in teammate.read(".claude/skills/startup/SKILL.md")
    assert teammate.git("diff", "--numstat", ANSWERS).split()[:2] == ["1", "1"]  # only _commit


def test_an_update_records_the_remote_once_it_has_the_commit(project, template, remote):
    template.write("unpushed.txt", "x")
    template.commit()
    assert "Teammates cannot update" in project.copier("copy", template.root, ".")
    project.commit()
    template.git("push", "-q", "origin", "HEAD")
    project.copier("update")
    assert f"_src_path: git+{remote.as_uri()}\n" in project.read(ANSWERS)


def test_the_blocks_command_sets_up_a_clone_without_claude_folder(project, template, remote):
    project.write(".gitignore", ".claude/\n")
    project.copier("copy", template.root, ".")
    teammate = teammate_of(project)
    command = re.search(r"`uvx (copier .*)`", teammate.read("CLAUDE.md"))[1]
    done = teammate.call([sys.executable, "-m", *shlex.split(command)])
    assert done.returncode == 0, done.stderr
    assert teammate.data("doctor")["ok"]
    assert teammate.git("status", "--porcelain") == ""


def test_the_invitation_comes_and_goes_with_plugin_delivery(project, template, remote):
    theirs = '{\r\n\t"enabledPlugins": {"kit@tools": true}\r\n}\r\n'
    project.write(SETTINGS, theirs)
    project.copier("copy", template.root, ".", "-d", "delivery=plugin", "-d", "allow_reads=false")
    assert json.loads(project.read(SETTINGS)) == {
        "enabledPlugins": {"kit@tools": True, "memtoad@memtoad": True},
        "extraKnownMarketplaces": {
            "memtoad": {"source": {"source": "git", "url": remote.as_uri()}}
        },
    }
    teammate = teammate_of(project)
    teammate.copier("update", "-d", "gitignore_mode=private")
    assert (teammate / SETTINGS).read_bytes() == theirs.encode()
