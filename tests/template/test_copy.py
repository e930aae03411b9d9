import json
import os
import re
import sys

import pytest

from memtoad import __version__
from memtoad.install import block
from tests.support import DECISIONS, DIARY, SESSION, SMALL_DIARY, SOURCE, Repo

SKILLS = {path.parent.name for path in SOURCE.glob("skills/*/SKILL.md")} - {"memory-tidy"}
SETTINGS = ".claude/settings.json"
THEIR_SETTINGS = (
    '\ufeff{\r\n\t"env": {"A": "é"},\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n'
    '\t\t\t{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}\r\n'
    "\t\t]\r\n\t}\r\n}"
)


def is_subsequence(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize(
    ("mode", "ignored"), [("shared", ()), ("hybrid", (SESSION,)), ("private", DIARY)]
)
def test_each_mode_installs_and_uninstalls(copier, project, mode, ignored):
    before, git_config = project.snapshot(), project.read(".git/config")
    copier.copy(project.root, gitignore_mode=mode)

    assert [name for name in DIARY if project.is_ignored(name)] == list(ignored)
    assert all("<!-- memtoad:uninitialized -->" in project.read(name) for name in DIARY)
    assert project.read(SESSION).startswith("# Session Context: shop\n")
    assert project.read("CLAUDE.md").startswith("## Project Memory\n\n<!-- memtoad:version:4 -->")
    assert {path.name for path in (project / ".claude/skills").iterdir()} == SKILLS
    assert len(SKILLS) == 10
    assert (project / SETTINGS).exists() == (mode != "private")
    if mode == "private":
        assert project.git("status", "--porcelain") == "?? .gitignore"
    project.commit()
    assert project.data("doctor", "--fix")["findings"] == []
    assert project.git("status", "--porcelain") == ""

    project.data("uninstall")
    after = project.snapshot()
    assert set(after) - set(before) == set(DIARY)
    assert not (project / ".claude").exists()
    assert project.read(".git/config") == git_config
    assert [name for name in DIARY if project.is_ignored(name)] == list(ignored)


def test_shipped_bytes_are_the_source_bytes(copier, project):
    copier.copy(project.root, memory_tidy=True)
    for name, data in Repo(SOURCE / "skills").snapshot().items():
        if name != ".prettierrc":
            assert (project / ".claude/skills" / name).read_bytes() == data, name


def test_files_that_repeat_the_engine_agree_with_it():
    assert json.loads((SOURCE / ".claude-plugin/plugin.json").read_text())["version"] == __version__
    fragment = (SOURCE / "template/parts/block.md.jinja").read_text()
    assert f"memtoad:version:{block.VERSION} " in fragment


def test_existing_files_keep_every_byte(copier, project):
    theirs = {
        "CLAUDE.md": "\ufeff---\r\na: 1\r\n---\r\n# Shop\r\n\r\nUse `<!-- memtoad:end -->`.\r\n"
        "```\r\n## Project Memory\r\n<!-- memtoad:version:4 -->\r\n```",
        ".gitignore": "*.log\r\n!keep.log",
        ".gitattributes": "*.png binary",
        SETTINGS: THEIR_SETTINGS,
        **SMALL_DIARY,
    }
    for name, text in theirs.items():
        project.write(name, text)
    before = project.snapshot()
    copier.copy(project.root)

    for name, text in theirs.items():
        assert is_subsequence(text, project.read(name))
        assert ("\r\n" in text) == (not re.search(r"(?<!\r)\n", project.read(name)))
    assert all(project.read(name) == SMALL_DIARY[name] for name in DIARY)
    assert "```\r\n\r\n## Project Memory\r\n" in project.read("CLAUDE.md")
    assert json.loads(project.read(SETTINGS)[1:])["hooks"]["PreToolUse"][0]["matcher"] == "Bash"
    project.data("uninstall")
    assert project.snapshot() == before


def test_symlinks_stay_and_agents_md_is_not_silenced(copier, project):
    project.write("AGENTS.md", "# Rules\n")
    project.write("api/AGENTS.md", "# API rules\n")
    os.symlink("AGENTS.md", project / "CLAUDE.md")
    copier.copy(project.root, components=["api", "./web/my app/"], agents_md=True)

    assert (project / "CLAUDE.md").is_symlink()
    assert project.read("AGENTS.md").count("memtoad:version") == 1
    assert "@AGENTS.md" not in project.read("AGENTS.md")
    assert "\n@AGENTS.md\n" in project.read("api/CLAUDE.md")
    assert "(../diary/session_context.md)" in project.read("api/CLAUDE.md")
    assert "(../../diary/session_context.md)" in project.read("web/my app/CLAUDE.md")


def test_private_mode_leaves_tracked_files_alone(copier, project):
    for name in ("CLAUDE.md", "AGENTS.md", "src/diary/page.py"):
        project.write(name, "# Ours\n")
    project.write(SETTINGS, "{}")
    project.commit()
    copier.copy(project.root, gitignore_mode="private", agents_md=True, mcp_server=True)
    assert project.git("status", "--porcelain") == "?? .gitignore"
    assert "memtoad:version" in project.read("CLAUDE.local.md")
    assert not project.is_ignored("src/diary/page.py")


def test_awkward_names_stay_text(copier_template, tmp_path):
    project = Repo.create(tmp_path / 'it\'s [a] "café" $(touch x)')
    project.write(".claude/skills/list/SKILL.md", "mine")
    name = "{{ 1 + 1 }} $(touch ran) 'ü'"
    output = project.copier("copy", copier_template, project.root, "-d", f"project_name={name}")
    assert f"# Session Context: {name}\n" in project.read(SESSION)
    assert "already has a skill called list" in output
    assert project.read(".claude/skills/list/SKILL.md") == "mine"
    assert "kept_skills:\n- list" in project.read(".copier-answers.yml")
    assert not (project / "ran").exists()
    assert project.data("doctor")["ok"]


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        (SETTINGS, '{"a": 1,}', "settings.json:1"),
        (SETTINGS, '{"hooks": []}', "must be an object"),
        (".copier-answers.yml", "_src_path: other\nname: x\n", "-a .copier-answers.memtoad.yml"),
        ("CLAUDE.md", "## Project Memory\n<!-- memtoad:version:4 -->\nText\n", "CLAUDE.md:2"),
        ("CLAUDE.md", "Text\n<!-- memtoad:end -->\n", "no version marker"),
        ("CLAUDE.md", "caf\xe9".encode("latin-1"), "UTF-8"),
        (".gitignore", None, ".gitignore is read-only"),
    ],
)
def test_bad_input_changes_nothing(copier_template, project, name, text, advice):
    project.write(name, text or "x\n").chmod(0o644 if text else 0o444)
    before = project.snapshot()
    assert advice in project.copier("copy", copier_template, ".", code=1)
    after = project.snapshot()
    assert {name: after[name] for name in before} == before
    assert not {"CLAUDE.md", ".gitignore", DECISIONS} & (set(after) - set(before))


# The first stops the installer, after Copier has rendered. The second stops Copier itself.
@pytest.mark.parametrize(("name", "text"), [(SETTINGS, "{"), (".copier-answers.yml", "name: x\n")])
def test_a_retry_works_after_bad_input(copier_template, project, name, text):
    project.write(name, text)
    project.copier("copy", copier_template, ".", code=1)
    (project / name).unlink()
    assert "already has" not in project.copier("copy", copier_template, ".")
    assert project.data("doctor")["ok"]


def test_a_second_answers_file_works(copier_template, project):
    project.write(".copier-answers.yml", "_src_path: other\n")
    project.copier("copy", "-a", ".copier-answers.memtoad.yml", copier_template, ".")
    project.commit()
    project.copier("update", "-a", ".copier-answers.memtoad.yml", "-d", "recall=off")
    assert project.read(".copier-answers.yml") == "_src_path: other\n"
    assert project.gate("git commit -am x") == "allow"
    assert "SessionStart" not in project.read(SETTINGS)


def test_places_outside_the_project_are_refused(copier_template, project, tmp_path):
    assert "not a folder inside" in project.copier(
        "copy", copier_template, ".", "-d", "components=[../x]", code=1
    )
    (project / ".claude").mkdir()
    os.symlink(tmp_path, project / ".claude/skills")
    assert "leads out of the project" in project.copier("copy", copier_template, ".", code=1)
    assert not (project / ".claude/memtoad").exists()


def test_plugin_delivery_copies_no_code(copier, project):
    copier.copy(project.root, delivery="plugin", mcp_server=True)
    assert not [name for name in project.snapshot() if re.match(r"\.claude/.*(py|SKILL.md)$", name)]
    assert list(json.loads(project.read(SETTINGS))) == ["permissions"]
    assert json.loads(project.read(".mcp.json"))["mcpServers"]["memtoad"]["args"] == ["mcp"]


def test_the_registered_command_never_blocks_by_accident(installed):
    installed.write("src/app.py", "changed")
    command = json.loads(installed.read(SETTINGS))["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    event = {"hook_event_name": "PreToolUse", "tool_input": {"command": "git commit -am x"}}

    def run(folder="", **env):
        launch = str(installed / folder)
        return installed.call(
            ["/bin/sh", "-c", command], json.dumps(event), CLAUDE_PROJECT_DIR=launch, **env
        )

    assert '"deny"' in run().stdout
    assert '"deny"' in run("src").stdout
    assert installed.git("status", "--porcelain") == "M src/app.py"
    assert run(PATH="/nowhere").returncode == 0  # on Copilot, even 1 would deny the tool
    (installed / ".claude/memtoad/hook.sh").unlink()
    assert (run().returncode, run().stdout, run().stderr) == (0, "", "")


def test_a_users_own_tools_pass_over_what_we_ship(installed):
    installed.write("ruff.toml", 'line-length = 60\nlint.select = ["ALL"]\nexclude = ["src"]\n')
    installed.write("test_it.py", "")
    for tool in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["pytest"]):
        done = installed.call([sys.executable, "-m", *tool, "."])
        assert ".claude" not in done.stdout + done.stderr, tool


def test_hooks_that_the_projects_own_rule_ignores_are_named(project, copier_template):
    project.write(".gitignore", "settings.json\n")
    advice = f"git add -f {SETTINGS}"
    assert advice in project.copier("copy", copier_template, ".")
    assert advice in project.run("doctor").stdout
    project.sh(advice)
    assert advice not in project.run("doctor").stdout


def test_a_new_install_does_not_share_a_diary_that_was_private(project, copier_template):
    private = ("-d", "gitignore_mode=private")
    project.copier("copy", copier_template, ".", *private)
    project.data("add", "decision", "Ours alone.")
    project.git("clean", "-xdfq")
    assert private[1] in project.copier("copy", copier_template, ".", code=1)
    assert project.is_ignored(DECISIONS)
    project.copier("copy", copier_template, ".", "--overwrite", *private)
    assert "Ours alone." in project.read(DECISIONS)
