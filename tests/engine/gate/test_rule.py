import pytest

from memtoad.config import Config
from memtoad.gate.rule import Miss, judge
from memtoad.project import CONFIG, Project
from tests.support import SESSION


@pytest.fixture
def project(tmp_path):
    project = Project.at(str(tmp_path))
    project.config = Config(extra_docs=["docs/*.{rst,txt}"])
    return project


@pytest.mark.parametrize(
    "path",
    [
        "a/B.MD",
        "a/.gitignore",
        "diary/x.md",
        ".claude/x.py",
        ".copier-answers.yml",
        "docs/a.txt",
        "a.rst",
        "LICENSE",
        "LICENSE.txt",
        "LICENSE-MIT",
        "a/license.txt",
        "LICENSES/MIT.txt",
        "diary/.npmignore",
        "MANIFEST.in",
        "REUSE.toml",
    ],
)
def test_documentation_needs_no_update(project, path):
    assert judge(project, {path: "M"}) is None


@pytest.mark.parametrize(
    "path",
    [
        "a.py",
        ".bashrc",
        ".mcp.json",
        "docs/a.py",
        "diary/x",
        "requirements.txt",
        "CMakeLists.txt",
        "license.py",
        "LICENSE.py",
        "bin/changes",
        "lefthook.yml",
    ],
)
def test_anything_else_does(project, path):
    assert judge(project, {path: "M", "README.md": "M"}).code == [path]


@pytest.mark.parametrize(("status", "missed"), [("A", False), ("M", False), ("D", True)])
def test_deleting_a_diary_file_is_no_update(project, status, missed):
    assert bool(judge(project, {"a.py": "M", SESSION: status})) == missed


def test_the_servers_file_may_change_with_the_answers(project):
    assert judge(project, {".mcp.json": "A", ".husky/pre-commit": "M", CONFIG: "M"}) is None


@pytest.mark.parametrize(
    ("code", "named"),
    [
        (list("abc"), "(a, b, c)"),
        (list("abcd"), "(a, b, c and 1 more)"),
        (list("abcdefg"), "(a, b, c and 4 more)"),
        (["a\x1b"], r"('a\x1b')"),
        (["a" * 500 + "z"], f"({'a' * 79}z)"),
    ],
)
def test_a_miss_is_described_briefly_and_printably(project, code, named):
    assert named in Miss(project, code).describe()
