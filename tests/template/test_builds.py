"""The project's own builds and linters, run for real after an install."""

import importlib.util
import json
import shutil
import sys
import tarfile
import zipfile

import pytest

from memtoad.install import builds, diary_place, doctor
from memtoad.project import Project
from memtoad_tools.installer.answers import choose_diary_dir
from tests.support import DECISIONS, SESSION, SMALL_DIARY, SOURCE, Repo

SECRET = "WALRUS"
KILN = '[project]\nname = "kiln"\nversion = "1.0"\ndescription = "Heat"\n'
BACKENDS = {
    "setuptools": "setuptools.build_meta",
    "hatchling": "hatchling.build",
    "flit_core": "flit_core.buildapi",
    "poetry": "poetry.core.masonry.api",
}
TRACELESS = ("gitignore_mode=private", "leave_no_trace=true")
# Split, so that this file does not claim the licence itself.
HEADER = "# SPDX-" + "FileCopyrightText: Kiln\n# SPDX-" + "License-Identifier: CC0-1.0\n"


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def pyproject(backend, more=""):
    return f'{KILN}[build-system]\nrequires = []\nbuild-backend = "{BACKENDS[backend]}"\n{more}'


@pytest.fixture
def kiln(tmp_path, copier_template):
    """Make a project with a flat layout, install into it and commit."""

    def make(files, *answers):
        root = tmp_path / "kiln"
        project = Repo.create(root, files, program=(sys.executable, root / ".claude/memtoad"))
        project.git("mv", "src", "kiln")
        project.write("kiln/__init__.py", "")
        project.commit()
        options = [word for answer in answers for word in ("-d", answer)]
        project.copier("copy", copier_template, ".", *options)
        project.commit()
        return project

    return make


def confide(project):
    project.save(note=f"The {SECRET} account may leave us.")
    if project.is_ignored("CLAUDE.md"):
        project.append("CLAUDE.md", f"\n{SECRET}\n")


def contents(folder):
    """Map each file of each package in a folder to its bytes."""
    found = {}
    for path in folder.iterdir():
        if path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                found |= {name: wheel.read(name) for name in wheel.namelist()}
        else:
            with tarfile.open(path) as tar:
                found |= {m.name: tar.extractfile(m).read() for m in tar if m.isfile()}
    return found


def build(project, backend):
    if not importlib.util.find_spec(backend):
        pytest.skip(f"{backend} is not installed")
    dist = project.root.with_name("dist")
    dist.mkdir(exist_ok=True)
    for kind in ("sdist", "wheel"):
        script = f"import sys, {BACKENDS[backend]} as b; b.build_{kind}(sys.argv[1])"
        done = project.call([sys.executable, "-c", script, dist])
        assert done.returncode == 0, done.stderr
    return contents(dist)


def assert_clean(packed):
    assert any(name.endswith("kiln/app.py") for name in packed)
    assert [name for name, data in packed.items() if SECRET.encode() in data] == []
    assert [name for name in packed if ".claude/memtoad/" in name] == []


def errors(project):
    """Return what `doctor` says of the files. Its trial of the hooks has tests of its own."""
    here = Project.at(str(project.root))
    found = [*doctor.outdated_parts(here), *diary_place.findings(here), *builds.findings(here)]
    return [finding.message for finding in found if finding.level == "error"]


@pytest.mark.parametrize(
    ("backend", "mode", "files"),
    [
        ("setuptools", "hybrid", {"MANIFEST.in": "graft docs\nglobal-include *.md *.json *.py\n"}),
        ("setuptools", "private", {"MANIFEST.in": "include *.md\nrecursive-include docs *\n"}),
        (
            "setuptools",
            "hybrid",
            {"pyproject.toml": pyproject("setuptools", "[tool.setuptools_scm]")},
        ),
        ("hatchling", "hybrid", {}),
        ("hatchling", "private", {}),
        ("flit_core", "private", {}),
        ("poetry", "private", {}),
    ],
)
def test_python_packages_hold_no_private_text_and_no_engine(kiln, backend, mode, files):
    project = kiln({"pyproject.toml": pyproject(backend), **files}, f"gitignore_mode={mode}")
    confide(project)
    assert_clean(build(project, backend))
    assert errors(project) == []
    project.data("uninstall")
    assert_clean(build(project, backend))


@pytest.mark.parametrize(
    ("mode", "fields", "files"),
    [
        ("hybrid", {}, {}),
        ("hybrid", {"files": ["kiln", "diary", ".claude"]}, {}),
        ("hybrid", {}, {".npmignore": "test/"}),
        ("private", {}, {".npmignore": "test/\r\n"}),
    ],
)
def test_npm_packages_hold_no_private_text_and_no_engine(kiln, tmp_path, mode, fields, files):
    npm = tool("npm")
    package = json.dumps({"name": "kiln", "version": "1.0.0", **fields})
    project = kiln({"package.json": package, **files}, f"gitignore_mode={mode}")
    confide(project)
    pack = f"mkdir -p ../dist && {npm} pack --silent --offline --pack-destination ../dist"
    project.sh(pack)
    packed = contents(tmp_path / "dist")
    assert_clean(packed)
    assert errors(project) == []
    if files:
        assert [name for name in packed if "/kiln/" not in name] == ["package/package.json"]
    project.data("uninstall")
    project.sh(pack)
    assert_clean(contents(tmp_path / "dist"))
    if files and mode == "hybrid":
        assert project.read(".npmignore") == files[".npmignore"]


def test_an_uninstall_without_notes_of_its_own_still_protects_a_teammates(installed):
    installed.write("pyproject.toml", pyproject("hatchling"))
    (installed / SESSION).unlink()
    installed.data("uninstall")
    assert installed.read(".gitignore").splitlines()[1:] == [f"/{SESSION}"]


def test_without_a_trace_doctor_gives_the_line_that_stops_a_leak(kiln):
    project = kiln({"pyproject.toml": pyproject("hatchling")}, *TRACELESS)
    confide(project)
    [error] = errors(project)
    assert 'add "/CLAUDE.md" to `exclude` of [tool.hatch.build.targets.sdist]' in error
    cure = '[tool.hatch.build.targets.sdist]\nexclude = ["/CLAUDE.md", "/.claude/memtoad"]\n'
    project.append("pyproject.toml", cure)
    assert errors(project) == []
    assert_clean(build(project, "hatchling"))


@pytest.mark.parametrize(
    ("backend", "more", "published"),
    [
        ("poetry", '[tool.poetry]\ninclude = [\n {path = "diary", format = "sdist"},\n]', True),
        ("poetry", '[tool.poetry]\ninclude = ["docs", "*.md"]', False),
        ("flit_core", '[tool.flit.sdist]\ninclude = ["diary/"]', True),
        ("flit_core", '[tool.flit.sdist]\ninclude = ["diary"]\nexclude = ["diary/s*"]', False),
        ("hatchling", "[tool.hatch]\nbuild.ignore-vcs = true", True),
        ("hatchling", '[tool.hatch.build]\nartifacts = ["*.md"]', True),
    ],
)
def test_doctor_agrees_with_the_tool_on_what_is_published(installed, backend, more, published):
    installed.write("pyproject.toml", pyproject(backend, more))
    installed.write("kiln/__init__.py", "")
    confide(installed)
    assert any(SECRET.encode() in data for data in build(installed, backend).values()) == published
    found = builds.findings(Project.at(str(installed.root)))
    assert any(SESSION in finding.message for finding in found) == published


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        ({}, "diary"),
        ({"pyproject.toml": KILN}, "docs/diary"),
        (
            {"pyproject.toml": "\ufeff" + pyproject("setuptools").replace("\n", "\r\n")},
            "docs/diary",
        ),
        ({"pyproject.toml": KILN + '[tool.setuptools]\n# packages = ["kiln"]'}, "docs/diary"),
        ({"setup.py": "setup(name='kiln')"}, "docs/diary"),
        ({"pyproject.toml": "[tool.ruff]\nline-length = 80"}, "diary"),
        ({"pyproject.toml": KILN, "src/kiln.py": ""}, "diary"),
        ({"pyproject.toml": KILN + '[tool.setuptools]\npackages = ["kiln"]'}, "diary"),
        ({"pyproject.toml": KILN + '[tool.setuptools.packages.find]\ninclude = ["k*"]'}, "diary"),
        ({"pyproject.toml": KILN, "setup.cfg": "[options]\npy_modules = kiln"}, "diary"),
        ({"setup.py": "setup(name='kiln', packages=find_packages())"}, "diary"),
        ({"pyproject.toml": pyproject("hatchling")}, "diary"),
        ({"diary/models.py": ""}, "docs/diary"),
        ({"diary": ""}, "docs/diary"),
        ({"pyproject.toml": KILN, "mkdocs.yml": "site_name: Kiln"}, ".diary"),
        ({"diary/2020.md": "", "docs": ""}, ".diary"),
        ({"pyproject.toml": KILN, DECISIONS: ""}, "diary"),
        ({f"docs/{DECISIONS}": ""}, "docs/diary"),
        ({"_config.yml": "title: Kiln"}, ".diary"),
        ({".vitepress/config.mts": ""}, ".diary"),
        ({"mkdocs.yml": "site_name: Kiln"}, "diary"),
    ],
)
def test_the_default_folder(tmp_path, files, folder):
    for name, text in files.items():
        Repo(tmp_path).write(name, text)
    assert choose_diary_dir(Project.at(str(tmp_path)))[0] == folder


def test_the_installers_choice_is_recorded_and_updates_cleanly(kiln):
    project = kiln({"pyproject.toml": KILN})
    assert "\ndiary_dir: docs/diary\n" in project.read(".copier-answers.yml")
    assert f"](docs/{SESSION})" in project.read("CLAUDE.md")
    assert project.is_ignored(f"docs/{SESSION}")
    assert f"docs/{DECISIONS} merge=" in project.read(".gitattributes")
    project.copier("update")
    assert project.git("status", "--porcelain") == ""
    assert not (project / "diary").exists()


def test_a_diary_that_breaks_the_build_stays_and_doctor_names_the_cure(kiln):
    project = kiln({"pyproject.toml": KILN, **SMALL_DIARY}, "gitignore_mode=shared")
    assert project.read(DECISIONS) == SMALL_DIARY[DECISIONS]
    done = project.run("doctor")
    assert done.returncode == 1
    assert "copier update --trust --defaults -d diary_dir=docs/diary`" in done.stdout


def test_doctor_names_a_site_that_would_publish_the_notes(kiln):
    project = kiln({"mkdocs.yml": "site_name: Kiln\n"}, "diary_dir=docs/diary")
    [finding] = diary_place.findings(Project.at(str(project.root)))
    assert f"mkdocs.yml would publish docs/{SESSION}" in finding.message
    project.append("mkdocs.yml", "exclude_docs: diary/\n")
    assert list(diary_place.findings(Project.at(str(project.root)))) == []


@pytest.mark.parametrize("folder", ["../x", "/x", ".", "a b", "a/.git", ".claude/memtoad/x"])
def test_a_bad_folder_is_refused(copier_template, project, folder):
    output = project.copier("copy", copier_template, ".", "-d", f"diary_dir={folder}", code=1)
    assert "diary_dir cannot be" in output
    assert project.git("status", "--porcelain") == ""


def test_the_archive_is_committed_as_it_is(kiln):
    theirs = {".gitignore": "*.zip\n", ".gitattributes": "* text eol=crlf\n*.zip filter=lfs\n"}
    project = kiln(theirs, "diary_dir=./notes/")
    archive = ".claude/memtoad/engine.zip"
    stored = project.git("rev-parse", f"HEAD:{archive}")
    assert stored == project.git("hash-object", "--no-filters", archive)
    assert project.git("check-attr", "filter", archive).endswith("unset")
    assert (project / "notes/lessons_learned.md").exists()


def test_a_default_install_is_small(installed):
    added = {name: data for name, data in installed.snapshot().items() if name != "src/app.py"}
    assert len(added) <= 40
    to_review = set(added).intersection(
        installed.git("ls-files", "-co", "--exclude-standard").split()
    )
    assert sum(added[name].count(b"\n") for name in to_review if name[-4:] != ".zip") <= 1200


@pytest.mark.parametrize(
    "command", ["flake8 .", "markdownlint-cli2 '**/*.md'", "eslint --rule no-undef:2 ."]
)
def test_linters_pass(installed, command):
    tool(command.split()[0])
    installed.write("eslint.config.mjs", "export default [{}];\n")
    installed.sh(command)


def test_reuse_lint_passes_with_the_projects_own_licence(kiln):
    reuse = tool("reuse")
    theirs = 'version = 1\n\n[[annotations]]\npath = ["kiln/**", "diary/lessons*"]\n'
    theirs += 'SPDX-FileCopyrightText = "Kiln"\nSPDX-License-Identifier = "CC0-1.0"\n'
    project = kiln({"README.md": HEADER, "REUSE.toml": theirs, "LICENSES/CC0-1.0.txt": "Free."})
    project.sh(f"{reuse} lint")
    assert DECISIONS in project.read("REUSE.toml")
    assert "lessons_learned" not in project.read("REUSE.toml")
    assert project.read("LICENSES/MIT.txt") == (SOURCE / "LICENSE").read_text()
    assert errors(project) == []
    project.commit()
    project.data("doctor", "--fix")
    project.copier("update")
    assert project.git("status", "--porcelain") == ""
    project.data("uninstall")
    assert project.read("REUSE.toml") == theirs
    assert not (project / "LICENSES/MIT.txt").exists()
