import shutil

import pytest
import yaml

from tests.support import DECISIONS, Repo

SKILL = ".claude/skills/startup/SKILL.md"
ANSWERS = ".copier-answers.yml"


def retitle(repo, name, title):
    """Change the top of a skill, far from where the tests append to it."""
    repo.write(name, repo.read(name).replace("---\n", f"---\n# {title}\n", 1))


@pytest.mark.parametrize(("history", "mode"), [(True, "shared"), (False, "private")])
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
