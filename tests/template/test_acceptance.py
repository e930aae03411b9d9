"""What a team's formatters, links and instruction files make of an install."""

import json
import os
import shutil
import sys

import pytest

from tests.support import SOURCE

RULE = ".claude/rules/memtoad.md"
STYLE = {"proseWrap": "always", "singleQuote": True, "printWidth": 88}


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@pytest.mark.parametrize("mode", ["hybrid", "private"])
def test_prettier_passes_on_a_fresh_install(copier, project, mode):
    prettier = tool("prettier")
    project.git("rm", "-rq", "--ignore-unmatch", ".")
    project.write(".prettierrc", json.dumps(STYLE))
    project.write(".claude/settings.json", '{\n"permissions": {\n"allow": ["Read"]}}')
    project.write("CLAUDE.md", "# Shop\n\nAn introduction.\n\n## Rules\n")
    project.sh(f"{prettier} --write .")
    project.commit()
    copier.copy(project.root, gitignore_mode=mode, mcp_server=True, components=["api"])
    project.sh(f"{prettier} --check .")


def test_python_formatters_pass_on_the_engine(installed):
    black, ruff = map(tool, ["black", "ruff"])
    installed.git("rm", "-rq", "src")
    installed.sh(f"{black} --check --line-length 70 .")
    installed.sh(f"{ruff} check --isolated --select ALL . && {ruff} format --isolated --check .")


def test_doctor_passes_after_a_formatter_that_heeds_no_marker(installed):
    mdformat = tool("mdformat")
    installed.sh(f"{mdformat} --wrap 50 CLAUDE.md")
    assert installed.data("doctor")["ok"]


def test_an_update_is_clean_after_prettier(template, project):
    prettier = tool("prettier")
    project.copier("copy", template.root, ".")
    project.sh(f"{prettier} --write --prose-wrap always --print-width 60 --use-tabs .")
    project.commit()
    skill = "skills/committer/SKILL.md"
    template.write(skill, template.read(skill).replace("Get the diary", "Make the diary"))
    template.commit()
    project.copier("update")
    changed = project.git("status", "--porcelain").split()[1::2]
    assert changed == [".claude/memtoad/config.json", f".claude/{skill}", ".copier-answers.yml"]


def link_as_text(project, name, target):
    os.symlink(target, project / name)
    project.commit()
    project.sh(f"git config core.symlinks false && rm {name} && git checkout -q {name}")


def test_a_link_checked_out_as_text_leads_to_its_target(copier, project):
    project.write("AGENTS.md", "Use tabs.\n")
    link_as_text(project, "CLAUDE.md", "AGENTS.md")
    before = project.snapshot()
    copier.copy(project.root)
    assert project.read("CLAUDE.md") == "AGENTS.md"
    assert "## Project Memory" in project.read("AGENTS.md")
    project.data("uninstall")
    assert before.items() <= project.snapshot().items()


def test_such_a_link_out_of_the_project_is_refused(template, project):
    link_as_text(project, "CLAUDE.md", "../elsewhere.md")
    assert "checked out as text" in project.copier("copy", template.root, ".", code=1)


def test_without_git_no_file_is_changed(installed, tmp_path):
    installed.write("CLAUDE.md", "# Shop\n")
    task = [sys.executable, SOURCE / "memtoad_tools/installer/copier_task.py", "copy", "answers.yml"]
    assert "Install git" in installed.call(task, PATH=str(tmp_path / "nothing")).stderr
    assert installed.read("CLAUDE.md") == "# Shop\n"


def test_a_rule_file_stays_out_of_git_and_leaves_with_uninstall(copier, project):
    project.write("api/AGENTS.md", "Use tabs.\n")
    project.commit()
    copier.copy(project.root, gitignore_mode="private", leave_no_trace=True, components=["api"])
    assert "- session_context.md: " in project.read(f"api/{RULE}")
    assert project.git("status", "--porcelain") == ""
    assert project.data("doctor")["ok"]
    project.data("uninstall")
    assert not (project / "api/.claude").exists()


def test_a_later_agents_md_does_not_move_the_block(installed):
    installed.write("api/AGENTS.md", "Use tabs.\n")
    installed.data("doctor", "--fix")
    assert not (installed / RULE).exists()
