import pytest

SKILL = ".claude/skills/startup/SKILL.md"


def test_init_does_what_its_dry_run_said_and_copier_can_update_it(project, template, memtoad):
    project.write("api/go.mod", "module api\n")
    project.write("docs/adr/0001-use-go.md", "# 1. Use Go\n")
    options = ("--source", template.root, "-d", "components=api", "-d", "project_name=$(a) {{ b }}")
    before = project.snapshot()
    planned = memtoad("init", *options, "--dry-run")
    assert project.snapshot() == before
    assert planned["suggested"] == {
        "gitignore_mode": "shared",
        "components": ["api"],
        "agents": ["claude"],
    }
    assert planned["stores"] == [{"kind": "adr", "path": str(project / "docs/adr")}]

    done = memtoad("init", *options, "--defaults")
    written = {name for name, data in project.snapshot().items() if before.get(name) != data}
    assert done["changes"] == planned["changes"]
    assert set(done["changes"]) == written | {
        "this clone's merge driver",
        "this clone's copy of the engine",
        ".git/info/exclude",
    }
    assert "$(a) {{ b }}" in project.read("diary/session_context.md")
    assert project.read("CLAUDE.md").startswith("# Shop\r\n\r\nBe brief.\r\n\r\n## Project")
    assert memtoad("init", *options, "--defaults", code=1)["code"] == "already_installed"
    assert memtoad("update", code=1)["code"] == "dirty_tree"

    project.commit()
    template.append("skills/startup/SKILL.md", "\n# Newer\n")
    template.commit()
    project.copier("update")
    assert "# Newer" in project.read(SKILL)


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        (["-d", "gitignore_mod=shared"], 2, "Did you mean gitignore_mode?"),
        (["-d", "gitignore_mode=public"], 2, "hybrid, shared, private"),
        (["-d", "components=../up"], 1, "not a folder inside the project"),
        (["--source", "no/such/template"], 1, "Cannot reach the template"),
        (["--source", "git+file:///no/such/template"], 1, "Cannot reach the template"),
        ([], 2, "no terminal"),
    ],
)
def test_bad_options_get_one_message(project, plain, memtoad, options, code, said):
    before = project.snapshot()
    assert said in memtoad("init", "--source", plain.root, *options, code=code)["message"]
    assert project.snapshot() == before


def test_the_installers_notes_and_advice_reach_the_summary(project, plain, memtoad):
    project.write(".gitignore", ".claude/\n")
    done = memtoad("init", "--source", plain.root, "--defaults")
    assert any("teammates will not get" in notice for notice in done["notices"])
    assert "/bootstrap" in done["next_step"]


def test_an_ignored_claude_folder_is_warned_of_before_anything_is_written(memtoad, project, plain):
    project.write(".gitignore", ".claude/\n")
    done = memtoad("init", "--source", plain.root, "--defaults", "--dry-run")
    assert any("teammates will not get" in notice for notice in done["notices"])
