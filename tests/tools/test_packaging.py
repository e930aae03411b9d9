"""The installed command sets a project up and updates it, far from any checkout.

Only Memtoad is installed. Its libraries are borrowed from the environment that runs the tests.
"""

import shutil
import site
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.support import SOURCE, TEMPLATE_PATHS, Repo

pytestmark = pytest.mark.skipif(not shutil.which("uv"), reason="builds with uv")
SKILL = ".claude/skills/startup/SKILL.md"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    root = tmp_path / "clone"
    root.mkdir()
    tops = {name.partition("/")[0] for name in TEMPLATE_PATHS}
    for name in (*tops, "pyproject.toml", "README.md", "LICENSE"):
        if (SOURCE / name).is_dir():
            shutil.copytree(SOURCE / name, root / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(SOURCE / name, root / name)
    return Repo.create(root)


def uv(folder, *args):
    done = Repo(folder).call(["uv", *args, "--quiet", "--python", sys.executable])
    assert done.returncode == 0, done.stderr


def install(tmp_path, requirement):
    """Install Memtoad in an environment of its own, and return its command."""
    venv = tmp_path / "venv"
    if not venv.exists():
        uv(tmp_path, "venv", venv)
    folders = sysconfig.get_paths("venv", {"base": venv, "platbase": venv})
    options = ("--quiet", "--no-deps", "--reinstall", "--python", venv)
    done = Repo(tmp_path).call(["uv", "pip", "install", *options, requirement])
    assert done.returncode == 0, done.stderr
    packages = Path(folders["purelib"])
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return Path(folders["scripts"], "memtoad")


def release(clone):
    name = "skills/startup/SKILL.md"
    clone.write(name, clone.read(name).replace("---\n", "---\n# Newer\n", 1))
    clone.commit()


def test_a_wheel_carries_the_template_and_keeps_edits_to_skills(clone, tmp_path):
    uv(clone.root, "build", "--out-dir", tmp_path / "old")  # by way of the source distribution
    (wheel,) = (tmp_path / "old").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        bundled = {name.partition("/bundle/")[2] for name in archive.namelist()} - {""}
    code = ("memtoad", "memtoad_tools/__init__.py", "memtoad_tools/installer")
    needed = clone.git("ls-files", "-z", "copier.yml", "template", "skills", "hooks", *code)
    assert bundled == set(needed.split("\0")) - {""}
    release(clone)
    uv(clone.root, "build", "--wheel", "--out-dir", tmp_path / "new")
    shutil.rmtree(clone.root)

    project = Repo.create(tmp_path / "shop", program=[install(tmp_path, wheel)])
    assert project.data("init", ".", "--defaults")["commit"] is None
    project.append(SKILL, "\nMy own step.\n")
    project.commit()
    install(tmp_path, tmp_path / "new" / wheel.name)
    assert project.data("update")["changes"][SKILL] == "updated"
    assert "# Newer" in project.read(SKILL)
    assert project.read(SKILL).endswith("My own step.\n")
    project.sh("python3 .claude/memtoad check")


@pytest.mark.parametrize("as_url", [True, False], ids=["git URL", "path of a clone"])
def test_an_install_from_git_leaves_a_project_that_copier_can_update(clone, tmp_path, as_url):
    origin = f"git+{clone.root.as_uri()}" if as_url else str(clone.root)
    project = Repo.create(tmp_path / "shop", program=[install(tmp_path, origin)])
    project.data("init", ".", "--defaults")
    assert yaml.safe_load(project.read(".copier-answers.yml"))["_src_path"] == origin
    project.commit()
    release(clone)
    project.copier("update")
    assert "# Newer" in project.read(SKILL)
