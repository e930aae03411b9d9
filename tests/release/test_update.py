"""A project that installed the release, used it, and then updates."""

import shutil
import sys

import pytest

from memtoad.project import Project
from memtoad_tools.installer import engine_files
from tests.support import DIARY, SESSION, SOURCE, Repo, context

SKILL = ".claude/skills/committer/SKILL.md"
REVIEW = ".claude/skills/diary-review/SKILL.md"
OWN_RULE = "\nAlso mention the ticket.\n"
INSTRUCTIONS = "# Shop\n\nRun the linter first.\n"


def installed(root):
    return Repo(root, (sys.executable, root / ".claude/memtoad"))


def diary(project):
    return {name: project.read(name) for name in DIARY}


def use_the_release(history, root, mode):
    project = installed(Repo.create(root, {"CLAUDE.md": INSTRUCTIONS}).root)
    project.copier("copy", "-r", "HEAD^", "-d", f"gitignore_mode={mode}", history.root, ".")
    project.save(
        state="The shop takes orders.",
        note="Split the cart.",
        decisions=[{"slug": "money-in-cents", "text": "Amounts are cents.", "why": "Floats."}],
        lessons=[{"slug": "no-utcnow", "rule": "No `utcnow()`.", "why": "It has no zone."}],
    )
    project.data("note", "The last save.")
    project.data("search", "cents")  # leaves the release's index in the cache
    project.append(SKILL, OWN_RULE)
    project.commit()
    return project


@pytest.fixture(scope="module", params=["shared", "hybrid", "private"])
def mode(request):
    return request.param


@pytest.fixture(scope="module")
def update(history, mode, tmp_path_factory):
    """The updated project, its diary from before the update, and what the update printed."""
    project = use_the_release(history, tmp_path_factory.mktemp(mode) / "shop", mode)
    before = diary(project)
    return project, before, project.copier("update")


@pytest.fixture
def project(update, tmp_path, shared_engines):
    """A copy of the updated project, which a test may change."""
    shutil.copytree(update[0].root, tmp_path / "shop")
    return installed(tmp_path / "shop")


def test_the_diary_is_byte_for_byte_the_same(update):
    project, before, _ = update
    assert diary(project) == before


def test_an_edit_to_a_skill_survives(project):
    assert project.read(SKILL) == (SOURCE / "skills/committer/SKILL.md").read_text() + OWN_RULE


def test_the_engine_is_the_new_one_and_nothing_else(project):
    assert engine_files.differences(Project.at(project.root), str(SOURCE / "memtoad")) == []
    assert [path.name for path in (project / ".claude").rglob("*.py")] == ["__main__.py"]
    assert not [path for path in (project / ".claude/memtoad").iterdir() if path.is_dir()]


def test_a_teammate_who_only_pulls_is_set_up_by_the_next_session(project, mode, tmp_path):
    if mode == "private":
        pytest.skip("a private install has no teammates")
    teammate = installed(tmp_path / "teammate")
    project.git("clone", "-q", ".", teammate.root)
    teammate.data("doctor", "--fix")
    teammate.data("note", "Mine.")
    teammate.commit()
    project.commit()
    teammate.git("pull", "-q", "--no-rebase")
    assert teammate.git("status", "--porcelain") == ""
    assert "money-in-cents" in context(teammate.fire("SessionStart"))
    assert teammate.data("doctor")["ok"]
    assert "Mine." in teammate.read(SESSION)
    assert not [path for path in (teammate / ".claude/memtoad").iterdir() if path.is_dir()]


def test_search_works_over_the_cache_that_the_release_left(update):
    assert update[0].data("search", "cents")[0]["slug"] == "money-in-cents"


def test_reads_are_allowed(project, mode):
    settings = ".claude/settings.local.json" if mode == "private" else ".claude/settings.json"
    assert "Bash(memtoad-diary show *)" in project.read(settings)


def test_the_update_brings_a_new_skill(project):
    assert project.read(REVIEW) == (SOURCE / "skills/diary-review/SKILL.md").read_text()


def test_the_projects_own_skill_of_a_new_skills_name_is_kept(release, history, tmp_path):
    if (release / "skills/diary-review").exists():
        pytest.skip("this release has every skill")
    project = use_the_release(history, tmp_path / "shop", "private")
    project.write(REVIEW, "Our own review.\n")
    project.commit()
    project.copier("update")
    project.data("uninstall", "--yes")
    assert project.read(REVIEW) == "Our own review.\n"


def test_claude_code_stays_the_only_agent(project):
    assert "\nagents:\n- claude\n" in project.read(".copier-answers.yml")


def test_doctor_passes(project):
    assert project.data("doctor")["ok"]


def test_undo_takes_back_a_save_of_the_release(project):
    assert project.data("status")["notes"] == 2
    project.data("undo")
    assert project.data("status")["notes"] == 1


def test_uninstall_leaves_only_what_is_the_users(project):
    project.data("uninstall", "--yes")
    assert set(project.snapshot()) == {"src/app.py", "CLAUDE.md", SKILL, *DIARY}
    assert project.read("CLAUDE.md") == INSTRUCTIONS
