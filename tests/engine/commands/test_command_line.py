import ast
import json
import sys

import pytest

from memtoad import cli
from tests.support import SOURCE, Repo


def test_exit_codes_and_the_envelope(repo, tmp_path):
    for args in ([], ["nothing"], ["list", "--bogus"], ["search"], ["brief", "--budget", "-1"]):
        assert repo.error(*args, code=2)["code"] == "usage"
    for args in (["mcp"], ["search", "x", "--semantic"], ["brief", "--all-projects"]):
        assert "uv tool install" in repo.error(*args)["message"]
    assert Repo(tmp_path).error("list")["code"] == "no_diary"
    assert len(Repo(tmp_path).data("-C", repo.root, "list")) == 3
    assert "copier copy" in Repo(tmp_path).data("doctor", code=1)["findings"][0]["message"]


def test_a_narrow_console_never_crashes(repo):
    repo.data("add", "lesson", "日本語 → 😀", "--slug", "wide")
    for args in (["list"], ["show", "wide"], ["brief"], ["search", "日本語"], ["undo"]):
        done = repo.run(*args, PYTHONIOENCODING="cp1252")
        assert (done.returncode, "wide" in done.stdout) == (0, True)


def test_the_engine_imports_only_itself_and_the_standard_library():
    if not hasattr(sys, "stdlib_module_names"):
        pytest.skip("needs Python 3.10")
    for path in [*SOURCE.glob("memtoad/**/*.py"), *SOURCE.glob("hooks/*.py")]:
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        names = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
        names += [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
        assert {name.split(".")[0] for name in names} <= {"memtoad", *sys.stdlib_module_names}, path


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_has_help(repo, name):
    assert cli.COMMANDS[name][1] in repo.run(name, "--help").stdout


def test_the_inventory_covers_every_source_and_remembers(repo, home):
    def skill(text, body=""):
        fields = f"description: >\r\n  {text}\r\nallowed-tools: Read, Bash(git *)"
        return f"---\r\n{fields}\r\n---\r\n{body}"

    user = Repo(home / ".claude")
    repo.write(
        ".claude/skills/ship/SKILL.md",
        skill("Deploy it", "Run /lint. Stop here. If it fails, stop."),
    )
    user.write("skills/lint/SKILL.md", skill("Run the tests"))
    user.write("cache/kit/skills/ship/SKILL.md", skill("Other"))
    record = {"installPath": str(user / "cache/kit"), "version": "1.0.0", "gitCommitSha": "abc"}
    user.write("plugins/installed_plugins.json", json.dumps({"plugins": {"kit@market": [record]}}))
    catalogue = {"plugins": [{"name": "kit", "source": "./", "version": "1.1.0"}]}
    user.write("plugins/marketplaces/market/.claude-plugin/marketplace.json", json.dumps(catalogue))

    found = repo.data("inventory", "--built-in", "extra")
    skills = {s["name"]: s for s in found["skills"]}
    sources = [skills[name]["source"] for name in ("ship", "lint", "kit:ship", "extra")]
    assert sources == ["local", "personal", "plugin", "built-in"]
    ship = skills["ship"]
    assert (ship["description"], ship["tools"], ship["calls"]) == (
        "Deploy it",
        ["Read", "Bash(git *)"],
        ["lint"],
    )
    assert (ship["hard_stops"], ship["soft_stops"]) == (["Stop here."], ["If it fails, stop."])
    assert (found["plugins"][0]["commit"], found["plugins"][0]["marketplace_moved"]) == (
        "abc",
        True,
    )
    assert ["ship", "kit:ship"] in [overlap["skills"] for overlap in found["overlaps"]]
    assert "incident response" in found["gaps"]
    assert "deployment" not in found["gaps"]

    user.write("skills/lint/SKILL.md", skill("Changed"))
    found = repo.data("inventory")
    assert [s["status"] for s in found["skills"][:2]] == ["known", "changed"]
    assert found["removed"] == ["built-in/extra"]
