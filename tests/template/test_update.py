import itertools
import json
import zipfile

import pytest

from memtoad.install.plan import plan_install
from memtoad.project import Project
from tests.support import DECISIONS, DIARY, SESSION, SMALL_DIARY

MODES = {"shared": (), "hybrid": (SESSION,), "private": DIARY}
SWITCHES = [("private", "shared"), ("shared", "hybrid"), ("hybrid", "private")]  # from and to each
SKILL = ".claude/skills/startup/SKILL.md"


def lived_in(project):
    for name, text in SMALL_DIARY.items():
        project.write(name, text.replace("\n", "\r\n"))
    project.commit()
    return {name: project.read(name) for name in DIARY}


def blocks(project):
    names = [name for name in ("CLAUDE.md", "CLAUDE.local.md") if (project / name).exists()]
    return "".join(map(project.read, names)).count("memtoad:version")


def release(template, tag=None):
    fragment = template / "template/parts/block.md.jinja"
    text = fragment.read_text().replace("version:4", "version:5").replace("seems odd", "is strange")
    fragment.write_text(text)
    template.append("skills/startup/SKILL.md", "\nA new last line.\n")
    template.write("memtoad/added.py", "")
    (template / "memtoad/commands/tidy.py").unlink()
    template.commit()
    if tag:
        template.git("tag", tag)


@pytest.mark.parametrize(("old", "new"), SWITCHES)
def test_the_mode_switches(copier, project, old, new):
    project.write(".gitignore", "*.log\n")
    copier.copy(project.root, gitignore_mode=old, commit_gate="warn")
    diary = lived_in(project)
    tracked = set(project.git("ls-files").split())
    output = project.copier("update", "-d", f"gitignore_mode={new}")

    assert {name: project.read(name) for name in DIARY} == diary
    assert [name for name in DIARY if project.is_ignored(name)] == list(MODES[new])
    assert project.read(".gitignore").startswith("*.log\n")
    assert blocks(project) == 1
    assert set(project.git("ls-files").split()) == tracked
    assert ("git rm -r --cached" in output) == (len(MODES[new]) > len(MODES[old]))
    assert ("No longer ignored" in output) == (len(MODES[new]) < len(MODES[old]))
    registered = [
        n for n, data in project.snapshot().items() if b"PreCompact" in data and n[-1] == "n"
    ]
    shared = set() if new == "private" else {".claude/settings.json"}
    assert set(registered) == {".claude/settings.local.json", *shared}
    assert project.data("status")["commit_gate"] == "warn"
    assert plan_install(Project.at(str(project.root))).changes() == {}

    if new == "private":  # tracked files that are now ignored are the hardest to leave alone
        project.commit()
        before = project.snapshot()
        copier.update(project.root)
        assert project.snapshot() == before


@pytest.mark.parametrize(
    ("mode", "rules", "tagged"),
    [
        ("shared", "", True),
        ("private", "", False),
        ("hybrid", ".claude/\n", False),
    ],
)
def test_a_new_release_refreshes_what_is_ours(template, project, mode, rules, tagged):
    if tagged:
        template.git("tag", "v1.0.0")
    project.write(".gitignore", rules)
    output = project.copier("copy", template.root, ".", "-d", f"gitignore_mode={mode}")
    assert ("teammates will not get" in output) == bool(rules)
    anchor = "Before you commit"
    project.write("CLAUDE.md", project.read("CLAUDE.md").replace(anchor, f"My rule.\n\n{anchor}"))
    project.write(SKILL, project.read(SKILL).replace("Change nothing.", "Answer in French."))
    diary, names = lived_in(project), set(project.snapshot())
    release(template, "v1.1.0" if tagged else None)
    project.copier("update")

    assert {name: project.read(name) for name in DIARY} == diary
    text = project.read("CLAUDE.md")
    assert (text.count("memtoad:version:5"), text.count("My rule.\n")) == (1, 1)
    assert "is strange" in text
    assert "seems odd" not in text
    assert "A new last line." in project.read(SKILL)
    assert "in French" in project.read(SKILL)
    assert set(project.snapshot()) == names
    with zipfile.ZipFile(project / ".claude/memtoad/engine.zip") as archive:
        assert "memtoad/added.py" in archive.namelist()
        assert "memtoad/commands/tidy.py" not in archive.namelist()


def test_a_users_skill_stays_theirs_until_they_remove_it(template, project):
    project.write(SKILL, "mine")
    project.write(".claude/skills/later/SKILL.md", "also mine")
    project.copier("copy", template.root, ".")
    project.commit()
    template.write("skills/later/SKILL.md", "ours")
    release(template)
    project.copier("update")
    assert project.read(SKILL) == "mine"
    assert project.read(".claude/skills/later/SKILL.md") == "also mine"
    assert project.git("diff", "--name-only", "--diff-filter=U") == ""

    (project / SKILL).unlink()
    project.commit()
    project.copier("update")
    assert "name: startup" in project.read(SKILL)


def test_a_damaged_file_stops_an_update_before_it_starts(installed):
    installed.write(".claude/settings.json", "{")
    installed.commit()
    before = installed.snapshot()
    assert "settings.json:1" in installed.copier("update", "-d", "recall=off", code=1)
    assert installed.snapshot() == before


def test_options_come_and_go(copier, project):
    project.write("api/CLAUDE.md", "# API\n")
    copier.copy(project.root)
    (project / DECISIONS).unlink()
    project.commit()
    before = project.snapshot()
    options = ("git_hook", "checkpoint_reminder", "mcp_server", "agents_md", "memory_tidy")

    copier.update(project.root, components=["api"], **dict.fromkeys(options, True))
    assert "memtoad:version" in project.read("api/CLAUDE.md")
    assert "memtoad:version" in project.read("AGENTS.md")
    assert "Stop" in json.loads(project.read(".claude/settings.json"))["hooks"]
    assert (project / ".git/hooks/pre-commit").exists()
    project.commit()

    copier.update(project.root, components=[], **dict.fromkeys(options, False))
    assert project.snapshot() == before
    assert not (project / ".git/hooks/pre-commit").exists()


def test_the_allow_rules_are_announced_and_can_be_declined(copier_template, project):
    theirs = {"allow": ["Bash(python3 .claude/memtoad show *)"]}
    project.write(".claude/settings.json", json.dumps({"permissions": theirs}))
    assert "allow_reads=false" in project.copier("copy", copier_template, ".")
    assert "memtoad-diary show" in project.read(".claude/settings.json")
    project.commit()
    project.copier("update", "-d", "allow_reads=false")
    assert json.loads(project.read(".claude/settings.json"))["permissions"] == theirs


def test_the_delivery_switches_to_the_plugin_and_back(copier, installed):
    before = installed.snapshot()
    copier.update(installed.root, delivery="plugin")
    assert not [
        name for name in installed.snapshot() if name.startswith(".") and name.endswith(".py")
    ]
    installed.commit()
    copier.update(installed.root, delivery="project")
    assert installed.snapshot() == before


@pytest.mark.parametrize("mode", ["hybrid", "private"])
def test_another_diary_dir_moves_the_diary_and_its_versions(project, template, mode):
    project.copier("copy", "-d", f"gitignore_mode={mode}", template.root, ".")
    project.save(note="Mine alone.", lessons=[{"slug": "feed-it", "rule": "Feed it."}])
    project.commit()
    before = [project.read(name) for name in DIARY]
    project.copier("update", "-d", "diary_dir=docs/diary")
    project.commit()
    assert project.data("doctor")["ok"]
    project.git("clean", "-xdfq", "docs")
    project.data("status")
    assert [project.read(f"docs/{name}") for name in DIARY] == before
    assert not (project / "diary").exists()
    assert "session_context" not in project.git("ls-files")
