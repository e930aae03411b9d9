import os
import zipfile

import pytest

from memtoad.install import engine_copy
from memtoad.install.engine_copy import ARCHIVE, LAUNCHER
from memtoad.project import Project
from memtoad_tools.installer import engine_files
from tests.support import SOURCE, Repo

DEEP = "memtoad/a/b/deep.py"
BESIDE = ("install/launcher.py", "install/engine.zip.license", "hook.sh")
TREE = [".claude/memtoad/diary/model.py", ".claude/hooks/memtoad_gate.py"]


@pytest.fixture
def template(tmp_path):
    template = Repo(tmp_path / "a [template]")
    template.write(DEEP, "x = f'{{ 1 }}'\n")
    for name in BESIDE:
        template.write(f"memtoad/{name}", (SOURCE / "memtoad" / name).read_bytes())
    return template


@pytest.fixture
def project(tmp_path, template):
    project = Repo(tmp_path / "shop")
    copy(template, project)
    return project


def copy(template, repo, delivery="project"):
    project = Project.at(str(repo.root))
    wanted = engine_files.wanted_copies(str(template.root), delivery)
    planned = engine_files.plan_copies(project, wanted)
    engine_files.write_copies(project, planned)
    return planned


def differences(template, project):
    return engine_files.differences(Project.at(str(project.root)), str(template / "memtoad"))


def test_the_archive_holds_the_source_as_it_is(template, project):
    assert zipfile.ZipFile(project / ARCHIVE).read(DEEP).decode() == template.read(DEEP)


def test_dates_modes_and_line_endings_do_not_change_the_archive(template, project):
    path = template.write(DEEP, template.read(DEEP).replace("\n", "\r\n"))
    os.utime(path, (1e9, 1e9))
    path.chmod(0o700)
    assert copy(template, project) == {}


@pytest.mark.parametrize("name", ["memtoad/__pycache__/a.pyc", "memtoad/.swp"])
def test_what_is_not_source_stays_out(template, project, name):
    template.write(name, "")
    assert copy(template, project) == {}


def test_the_real_archive_passes_the_usual_limit_for_a_new_file():
    assert len(engine_copy.packaged(str(SOURCE / "memtoad"))[ARCHIVE]) < 500 * 1024


def test_the_archives_licence_is_the_projects(project):
    assert project.read(f"{ARCHIVE}.license").endswith((SOURCE / "LICENSE").read_text())


def test_an_edited_launcher_is_replaced(template, project):
    project.write(LAUNCHER, "broken")
    assert list(copy(template, project)) == [LAUNCHER]


def test_a_copied_source_tree_goes_with_its_bytecode_and_the_users_files_stay(template, project):
    before = set(project.snapshot())
    mine = {".claude/memtoad/a/mine.py", ".claude/hooks/memtoad_mine.py", "app.py"}
    for name in (*TREE, *mine, ".claude/memtoad/diary/__pycache__/model.pyc"):
        project.write(name, "")
    listed = [*TREE, LAUNCHER, "app.py", ".claude/memtoad/../../app.py"]
    project.write(".claude/memtoad/copied.txt", "\r\n".join(["\ufeff# Copied.", *listed]))
    copy(template, project)
    assert set(project.snapshot()) == before | mine
    assert not (project / ".claude/memtoad/diary").exists()


def test_plugin_delivery_leaves_no_engine(template, project):
    copy(template, project, "plugin")
    assert project.snapshot() == {}


def test_a_fresh_copy_has_no_differences(template, project):
    assert differences(template, project) == []


@pytest.mark.parametrize("name", [LAUNCHER, ".claude/memtoad/hook.sh"])
def test_an_edited_script_is_a_difference(template, project, name):
    project.append(name, "# more\n")
    assert differences(template, project) == [name]


@pytest.mark.parametrize("name", [DEEP, "memtoad/new.py"])
def test_another_engine_with_its_own_right_hash_is_a_difference(template, project, name):
    original = template.read(DEEP)
    template.write(name, original + "more = 1\n")
    copy(template, project)
    (template / name).unlink()
    template.write(DEEP, original)
    assert differences(template, project) == [f"{ARCHIVE}: {name}"]


def test_a_cut_archive_is_a_difference(template, project):
    project.write(ARCHIVE, (project / ARCHIVE).read_bytes()[:100])
    assert differences(template, project)[0] == ARCHIVE
