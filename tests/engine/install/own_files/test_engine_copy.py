import pytest

from memtoad.errors import MemtoadError
from memtoad.install.own_files import engine_copy
from memtoad.project import Project
from tests.support import Repo

DEEP = "memtoad/a/b/c/d/deep.py"


@pytest.fixture
def template(tmp_path):
    template = Repo(tmp_path / "a [template]")
    for name in ("memtoad/cli.py", DEEP, "hooks/memtoad_gate.py"):
        template.write(name, "x = f'{{ 1 }}'\n")
    return template


@pytest.fixture
def project(tmp_path, template):
    project = Repo(tmp_path / "shop")
    copy(template, project)
    return project


def copy(template, repo, delivery="project"):
    project = Project.at(str(repo.root))
    planned = engine_copy.plan_copies(
        project, engine_copy.wanted_copies(str(template.root), delivery)
    )
    engine_copy.write_copies(project, planned)
    return planned


def test_a_file_at_any_depth_is_copied_below_the_ignore_markers(template, project):
    assert project.read(f".claude/{DEEP}").partition("# fmt: off\n")[2] == template.read(DEEP)


@pytest.mark.parametrize("name", ["hooks/hooks.json", "memtoad/__pycache__/a.pyc", "memtoad/.swp"])
def test_what_a_project_does_not_run_is_not_copied(template, project, name):
    template.write(name, "")
    assert copy(template, project) == {}


def test_an_edited_copy_is_replaced(template, project):
    project.write(".claude/memtoad/cli.py", "broken")
    assert list(copy(template, project)) == [".claude/memtoad/cli.py"]


def test_a_dropped_package_goes_with_its_bytecode(template, project):
    project.write(".claude/memtoad/a/b/c/d/__pycache__/deep.pyc", "")
    (template / DEEP).unlink()
    copy(template, project)
    assert not (project / ".claude/memtoad/a").exists()


def test_plugin_delivery_leaves_only_the_users_files(template, project):
    mine = {".claude/memtoad/a/mine.py", ".claude/hooks/memtoad_mine.py"}
    for name in mine:
        project.write(name, "")
    copy(template, project, "plugin")
    assert set(project.snapshot()) == mine


def test_a_users_file_is_not_overwritten_by_a_new_one_of_ours(template, project):
    project.write(".claude/hooks/memtoad_new.py", "mine")
    template.write("hooks/memtoad_new.py", "ours")
    with pytest.raises(MemtoadError, match="is your file"):
        copy(template, project)


@pytest.mark.parametrize("line", ["app.py", ".claude/memtoad/../../app.py"])
def test_the_list_cannot_delete_a_file_elsewhere(template, project, line):
    project.write("app.py", "")
    project.append(engine_copy.MANIFEST, f"{line}\n")
    copy(template, project)
    assert (project / "app.py").exists()


def test_a_list_with_other_line_endings_reads_the_same(project):
    before = engine_copy.copied_files(Project.at(str(project.root)))
    project.write(
        engine_copy.MANIFEST,
        "\ufeff" + project.read(engine_copy.MANIFEST).replace("\n", "\r\n\r\n"),
    )
    assert engine_copy.copied_files(Project.at(str(project.root))) == before
