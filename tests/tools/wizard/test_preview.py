import os

import pytest

ANSWERS = ".copier-answers.yml"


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


def test_a_dry_run_names_the_archive_when_the_engine_changes(project, plain, memtoad):
    plain.write("memtoad/dropped.py", "")
    memtoad("init", "--source", plain.root, "--defaults")
    project.commit()
    (plain / "memtoad/dropped.py").rename(plain / "memtoad/added.py")
    changes = memtoad("update", "--dry-run")["changes"]
    assert {name: verb for name, verb in changes.items() if name.startswith(".claude")} == {
        ".claude/memtoad/__main__.py": "updated",
        ".claude/memtoad/engine.zip": "updated",
    }
