import pytest

from tests.support import SESSION

NO_TRACE = ("-d", "gitignore_mode=private", "-d", "leave_no_trace=true")
TEAMMATES_RULES = "*.log\n\n# Memtoad [mode: private]\n/diary/\n# End Memtoad\n"


def status(project):
    return project.git("status", "--porcelain")


@pytest.mark.parametrize("mode", ["hybrid", "private"])
def test_a_branch_from_before_memtoad_shows_none_of_its_files(copier, project, mode):
    project.git("branch", "old")
    copier.copy(project.root, gitignore_mode=mode)
    project.commit()
    project.git("checkout", "-q", "old")
    assert ((project / SESSION).exists(), status(project)) == (True, "")


def test_git_sees_no_install_update_or_uninstall(copier_template, project):
    project.write(".gitignore", TEAMMATES_RULES)
    project.write("CLAUDE.md", "# Shop\n")
    project.write(".claude/settings.local.json", "{}\n")
    project.write(".githooks/pre-commit", "#!/bin/sh\n")
    project.commit()
    project.git("config", "core.hooksPath", ".githooks")
    output = project.copier("copy", copier_template, ".", *NO_TRACE, "-d", "git_hook=true")
    assert status(project) == ""
    assert "cannot register the hooks" in output
    assert "check --staged" in output  # it says what to add by hand
    output += project.copier("update", "-d", "agents_md=true")
    assert status(project) == ""
    assert "Next: commit" not in output
    assert "commit them" not in output
    project.append(".claude/skills/tidy/SKILL.md", "Mine.\n")
    project.data("uninstall")
    assert status(project) == ""


def test_the_answer_switches_off_and_on(copier_template, project):
    project.write(".gitignore", "*.log\n")
    project.commit()
    project.copier("copy", copier_template, ".", *NO_TRACE)
    assert project.data("doctor")["findings"] == []
    project.copier("update", "-d", "leave_no_trace=false")
    assert status(project) == "M .gitignore"
    project.commit()
    assert "Next: commit .gitignore" in project.copier("update", "-d", "leave_no_trace=true")
    assert (project.read(".gitignore"), status(project)) == ("*.log\n", "M .gitignore")
    project.commit()
    assert "no effect in shared mode" in project.copier("update", "-d", "gitignore_mode=shared")
    assert "diary" not in project.read(".git/info/exclude")


def test_a_folder_without_git_is_hidden_after_git_init(copier_template, project):
    project.sh("rm -rf .git src")
    assert "doctor --fix" in project.copier("copy", copier_template, ".", *NO_TRACE)
    project.git("init", "-q")
    project.data("doctor", "--fix")
    assert status(project) == ""


def test_another_mode_refuses_the_answer(copier_template, project):
    output = project.copier("copy", copier_template, ".", "-d", "leave_no_trace=true", code=1)
    assert ("needs private mode" in output, status(project)) == (True, "")


def test_a_refused_update_changes_nothing(installed):
    before = installed.snapshot()
    output = installed.copier("update", "-d", "components=[api, ../x]", code=1)
    assert 'Memtoad stopped: The component "../x"' in output
    assert installed.snapshot() == before


def test_a_refusal_that_only_the_questions_find_deletes_nothing(installed, tmp_path):
    (installed / ".claude/skills").rename(tmp_path / "skills")
    (installed / ".claude/skills").symlink_to(tmp_path / "skills")
    installed.commit()
    assert "leads out of the project" in installed.copier("update", code=1)
    assert status(installed) == ""


@pytest.mark.parametrize(
    ("mode", "name"), [("private", ".gitignore"), ("hybrid", ".gitattributes")]
)
def test_uninstall_takes_out_the_line_of_any_answers_file(copier_template, project, mode, name):
    project.copier("copy", copier_template, ".", "-a", "toad.yml", "-d", f"gitignore_mode={mode}")
    project.append(name, "# Mine\n")
    project.data("uninstall")
    assert project.read(name) == "# Mine\n"
