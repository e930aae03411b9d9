"""`init` and `update`, run with real git and real Copier."""

import json
import os
import shutil
import sys

import pytest
import yaml

from memtoad import cli
from memtoad_tools.cli import COMMANDS
from tests.support import DECISIONS, SOURCE, TEMPLATE_PATHS, Repo

SKILL = ".claude/skills/startup/SKILL.md"
ANSWERS = ".copier-answers.yml"


@pytest.fixture
def plain(tmp_path):
    """The template as a folder without git, which a test may change."""
    folder = Repo(tmp_path / "the template")
    folder.root.mkdir()
    for name in TEMPLATE_PATHS:
        if (SOURCE / name).is_dir():
            shutil.copytree(SOURCE / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(SOURCE / name, folder / name)
    return folder


@pytest.fixture
def template(plain):
    return Repo.create(plain.root)


@pytest.fixture
def project(tmp_path):
    return Repo.create(tmp_path / "my shop", {"CLAUDE.md": "# Shop\r\n\r\nBe brief.\r\n"})


@pytest.fixture
def memtoad(project, capfd):
    """Run a command in this process, which spares each call Copier's slow import."""

    def run(command, *args, code=0):
        argv = [command, str(project.root), *map(str, args), "--json"]
        exit_code = cli.main(argv, COMMANDS)
        answer = json.loads(capfd.readouterr().out)
        assert exit_code == code, answer
        return answer["error"] if code else answer["data"]

    return run


def retitle(repo, name, title):
    """Change the top of a skill, far from where the tests append to it."""
    repo.write(name, repo.read(name).replace("---\n", f"---\n# {title}\n", 1))


def test_init_does_what_its_dry_run_said_and_copier_can_update_it(project, template, memtoad):
    project.write("api/go.mod", "module api\n")
    project.write("docs/adr/0001-use-go.md", "# 1. Use Go\n")
    options = ("--source", template.root, "-d", "components=api", "-d", "project_name=$(a) {{ b }}")
    before = project.snapshot()
    planned = memtoad("init", *options, "--dry-run")
    assert project.snapshot() == before
    assert planned["suggested"] == {"gitignore_mode": "shared", "components": ["api"]}
    assert planned["stores"] == [{"kind": "adr", "path": str(project / "docs/adr")}]

    done = memtoad("init", *options, "--defaults")
    written = {name for name, data in project.snapshot().items() if before.get(name) != data}
    assert done["changes"] == planned["changes"]
    assert set(done["changes"]) == written | {"this clone's merge driver"}
    assert "$(a) {{ b }}" in project.read("diary/session_context.md")
    assert project.read("CLAUDE.md").endswith("Be brief.\r\n")
    assert memtoad("init", *options, "--defaults", code=1)["code"] == "already_installed"
    assert memtoad("update", code=1)["code"] == "dirty_tree"

    project.commit()
    retitle(template, "skills/startup/SKILL.md", "Newer")
    template.commit()
    project.copier("update")
    assert "# Newer" in project.read(SKILL)


@pytest.mark.parametrize(
    ("history", "mode"), [(True, "shared"), (True, "private"), (False, "hybrid")]
)
def test_update_merges_an_edited_skill(project, plain, memtoad, history, mode):
    if history:
        Repo.create(plain.root)
    memtoad("init", "--source", plain.root, "-d", f"gitignore_mode={mode}")
    project.append(SKILL, "\nMy own step.\n")
    project.append(".claude/skills/tidy/SKILL.md", "\nMine too.\n")
    project.append(DECISIONS, "\n## kept (May 2026)\n\nKept.\n")
    project.commit()
    retitle(plain, "skills/startup/SKILL.md", "Newer")
    shutil.rmtree(plain / "skills/tidy")
    shutil.rmtree(plain / "skills/grill-me")
    if history:
        plain.commit()

    done = memtoad("update", "-d", "commit_gate=off")
    assert "# Newer" in project.read(SKILL)
    assert project.read(SKILL).endswith("My own step.\n")
    assert project.read(".claude/skills/tidy/SKILL.md").endswith("Mine too.\n")
    assert not (project / ".claude/skills/grill-me/SKILL.md").exists()
    assert project.read(DECISIONS).endswith("Kept.\n")
    assert (done["changes"][SKILL], done["conflicts"]) == ("updated", [])
    answers = yaml.safe_load(project.read(ANSWERS))
    assert (answers["gitignore_mode"], answers["commit_gate"]) == (mode, "off")


def test_a_teammate_updates_from_another_source_and_sees_a_conflict(
    project, template, memtoad, tmp_path
):
    memtoad("init", "--source", template.root, "--defaults")
    project.commit()
    retitle(project, SKILL, "Mine")
    shutil.rmtree(project / ".claude/skills/list")
    project.commit()
    shutil.rmtree(project / ".git/memtoad")
    moved = Repo(template.root.rename(tmp_path / "moved"))
    retitle(moved, "skills/startup/SKILL.md", "Newer")
    moved.commit()
    before = project.snapshot()

    assert memtoad("update", code=1)["code"] == "unreachable_source"
    assert memtoad("update", "--source", moved.root, "--dry-run")["conflicts"] == [SKILL]
    assert project.snapshot() == before
    assert memtoad("update", "--source", moved.root)["conflicts"] == [SKILL]
    assert "# Mine\n=======\n# Newer\n" in project.read(SKILL)
    assert not (project / ".claude/skills/list").exists()
    assert yaml.safe_load(project.read(ANSWERS))["_src_path"] == str(moved.root)


def test_the_newest_release_is_used_and_uncommitted_work_is_not(template, memtoad):
    for tag in ("v1.9.0", "v1.10.0", "v2.0.0rc1"):
        template.commit()
        template.git("tag", tag)
    template.write("copier.yml", "{ broken")
    done = memtoad("init", "--source", template.root.as_uri(), "--dry-run")
    assert done["commit"] == template.git("rev-parse", "v1.10.0")
    assert done["source"] == f"git+{template.root.as_uri()}"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (".claude/settings.json", '{"hooks": ', "settings.json"),
        ("CLAUDE.md", "## Project Memory\n<!-- memtoad:version:4 -->\n", "no end marker"),
        (ANSWERS, "_src_path: gh:other/template\n", "-a .copier-answers.memtoad.yml"),
        (ANSWERS, "a: [\n", "not valid YAML"),
        (".claude", "", "not a folder"),
        (".gitignore", None, "read-only"),
    ],
)
def test_a_refusal_leaves_nothing_behind(project, plain, memtoad, name, text, said):
    path = project.write(name, text or "")
    if text is None:
        path.chmod(0o444)
    before = project.snapshot(), sorted(os.listdir(project.root)), project.read(".git/config")
    assert said in memtoad("init", "--source", plain.root, "--defaults", code=1)["message"]
    assert (
        project.snapshot(),
        sorted(os.listdir(project.root)),
        project.read(".git/config"),
    ) == before


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["-d", "gitignore_mod=shared"], 2, "Did you mean gitignore_mode?"),
        (["-d", "gitignore_mode=public"], 2, "hybrid, shared, private"),
        (["-d", "components=../up"], 1, "not a folder inside the project"),
        (["--source", "no/such/template"], 1, "Cannot reach the template"),
        (["--source", "git+file:///no/such/template"], 1, "Cannot reach the template"),
        ([], 2, "no terminal"),
    ],
)
def test_bad_options_get_one_message(project, plain, memtoad, options, code, said):
    before = project.snapshot()
    assert said in memtoad("init", "--source", plain.root, *options, code=code)["message"]
    assert project.snapshot() == before


def test_git_and_a_repository_are_needed(project, memtoad):
    assert memtoad("update", code=1)["code"] == "not_installed"
    installed = Repo(project.root, (sys.executable, "-m", "memtoad_tools"))
    assert installed.error("init", PATH="", PYTHONPATH=str(SOURCE))["code"] == "no_git"
    shutil.rmtree(project / ".git")
    assert "git init" in memtoad("init", "--defaults", code=1)["message"]
