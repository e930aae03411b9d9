"""What the real client loads of its own memory, before and after `native`."""

import json
import shutil
import sys

import pytest

from memtoad_tools.native.folder import memory_folder
from memtoad_tools.native.loading import load
from tests.host.drive_host import bash, drive
from tests.support import SOURCE, Repo

CUT = "Only part of it was loaded"


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(SOURCE))
    return Repo(repo.root, (sys.executable, "-m", "memtoad_tools"))


@pytest.fixture
def session(client, shop, tmp_path, monkeypatch):
    """Start the client with the same Claude Code folder that the commands use."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home/.claude"))

    def start(prompt="hello", steps=(), cwd=shop.root, **options):
        return drive(client, cwd, prompt, steps, home=tmp_path / "home", **options)

    return start


def lines(count, filler="", newline="\n"):
    return "".join(f"- L{number:03}Z{filler}{newline}" for number in range(count))


def test_a_synced_and_folded_index_loads_with_nothing_cut_off(shop, session):
    memory = Repo(memory_folder(str(shop.root)))
    for number in range(240):
        memory.write(f"n{number}.md", f"---\ndescription: Fact {number}\ntype: user\n---\nText.\n")
    memory.write("MEMORY.md", "".join(f"- [n{n}](n{n}.md) — Fact {n}.\n" for n in range(240)))
    shop.save(
        decisions=[{"text": f"Queue {number} is separate."} for number in range(300)],
        entities=[{"name": "Acme", "facts": ["Pays net 30."]}],
    )
    shop.data("native", "sync")
    before = session()
    assert before.saw(CUT) and not before.saw("hub-memtoad-decisions.md")
    hubs = {
        f"hub-{start}.md": {"hook": "facts", "slugs": [f"n{n}" for n in range(start, start + 50)]}
        for start in range(0, 200, 50)
    }
    shop.data("native", "fold", "-", stdin=json.dumps({"hubs": hubs}))
    assert shop.data("native", "check")["warnings"] == []
    after = session()
    assert all(map(after.saw, memory.read("MEMORY.md").splitlines())) and not after.saw(CUT)


@pytest.mark.parametrize(
    "index",
    [
        pytest.param("\ufeff\n\n" + lines(200) + "\n\n", id="outer blank lines"),
        pytest.param("# Memory\n\n\n" + lines(200), id="inner blank lines"),
        pytest.param("---\na: b\n---\n# M\n<!-- a\nb -->\n\n" + lines(201), id="hidden text"),
        pytest.param("```\n<!-- a -->\n```\n" + lines(200), id="a quoted comment"),
        pytest.param("x" + lines(100, "語" * 242), id="25000 characters"),
        pytest.param("xx" + lines(100, "語" * 242), id="25001 characters"),
        pytest.param(lines(100, "😀" * 150), id="surrogate pairs"),
        pytest.param(lines(100, "x" * 242, "\r\n"), id="crlf"),
        pytest.param("<!-- a -->\r\n" + lines(100, "x" * 242, "\r\n"), id="crlf and a comment"),
    ],
)
def test_the_predicted_cut_is_the_clients(shop, session, index):
    Repo(memory_folder(str(shop.root))).write("MEMORY.md", index)
    result, cut = session(), load(index).cut
    assert result.saw(CUT) == (cut is not None)
    assert result.saw(index[:cut].strip().splitlines()[-1])
    if cut is not None:  # the client's warning quotes the first line that it dropped
        assert result.saw(f'("{index[cut : cut + 7]}')


@pytest.mark.parametrize("moved", [None, "absolute", "relative"])
def test_the_folder_is_the_clients_from_a_work_tree(shop, session, tmp_path, moved):
    tree = tmp_path / "tree"
    shop.git("worktree", "add", "-q", tree)
    if moved:
        folder = str(tmp_path / "moved") if moved == "absolute" else "moved"
        shop.write(".claude/settings.local.json", json.dumps({"autoMemoryDirectory": folder}))
    assert session(cwd=tree).saw(f"`{memory_folder(str(tree))}/`")


def test_the_skills_commands_run_without_a_prompt(shop, session, tmp_path):
    skill = shutil.copytree(SOURCE / "skills/memory-tidy", shop / ".claude/skills/memory-tidy")
    script = f'#!/bin/sh\nPYTHONPATH="{SOURCE}" "{sys.executable}" -m memtoad_tools "$@"\n'
    program = Repo(tmp_path).write("bin/memtoad", script)
    program.chmod(0o755)
    memory = Repo(memory_folder(str(shop.root)))
    memory.write("MEMORY.md", "# Memory\n")
    for name in ("db-locks", "db-vacuum", "db-migrate"):
        memory.write(f"{name}.md", "Text.\n")
    example = (skill / "SKILL.md").read_text("utf-8").split("```")[1].removeprefix("bash").strip()
    typed = ["memtoad native cover", example.replace(" --dry-run", ""), "memtoad native check"]
    env = {"PATH": f"{program.parent}:/usr/bin:/bin"}
    result = session("/memory-tidy", [bash(command) for command in typed], env=env)
    assert [each for each in result.tool_results() if each.get("is_error")] == []
    assert result.saw("Green: no faults") and "hub-db.md" in memory.read("MEMORY.md")
