"""Every command, flag, JSON field, answer, skill and MCP tool of the release still exists.

Nothing is listed here that could be forgotten: the release itself is asked what it has.
"""

import asyncio
import functools
import json
import os
import re
import shlex
import shutil
import sys

import yaml
from mcp import Client, StdioServerParameters

from memtoad import cli
from memtoad_tools.cli import COMMANDS
from tests.support import DECISIONS, LESSONS, SOURCE, Repo

PROGRAM = (sys.executable, "-m", "memtoad_tools")
# One sitting that fills every list in the answers, so that the fields of their items show.
SITTING = """
    --version
    save --schema
    save
    add lesson 'Keep `src/gone/old.py` thin.' --tag acme
    note Why
    retire one-database Gone
    undo
    brief --explain
    search cents
    list
    show money-in-cents
    status
    check --staged
    guard test no-naive-datetimes
    merge
    commit-mode
    tidy
    inventory
    doctor
    uninstall --dry-run
    init --defaults --dry-run --source {source}
    projects add .
    projects list
    search cents --all-projects
    brief --all-projects
    snippet --week
    audit --dry-run
    ingest ../transcript.jsonl
    import cmemory ../cmemory
    entity
    entity acme
    native check --dir ../memory
    native cover --dir ../memory
    native sync --dir ../memory
    show nothing
"""
BATCH = {
    "decisions": [{"slug": "decimals", "text": "Use decimals.", "reverses": "money-in-cents"}],
    "notes": [{"text": "Met them.", "tags": ["acme"]}],
    "entities": [{"name": "acme", "status": "Live.", "facts": ["Pays net 30."]}],
}
CORRECTION = [
    {"type": "assistant", "message": {"content": [{"type": "text", "text": "Using npm."}]}},
    {"type": "user", "message": {"content": "No, always use pnpm instead of npm here."}},
]


def fields(value, path=""):
    """Return the path and type of everything in a JSON value. A null may become anything."""
    found = set() if value is None else {f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        for name, item in value.items():
            found |= {f"{path}.{name}"} | fields(item, f"{path}.{name}")
    elif isinstance(value, list):
        for item in value:
            found |= fields(item, f"{path}[]")
    return found


@functools.cache
def sit(source, folder):
    """Return the exit code and the fields of each answer in the sitting."""
    shutil.rmtree(folder, ignore_errors=True)
    shop = Repo(Repo.with_diary(folder / "shop").root, PROGRAM)
    shop.write("src/billing/due.py", "now = utcnow()\n")
    shop.write("CLAUDE.md", "See `src/none/a.py`.\n")
    shop.git("add", "src")
    shop.append(LESSONS, "\n## no-naive-datetimes (May 2026)\n\nTwice.\n")
    shop.write("../transcript.jsonl", "\n".join(map(json.dumps, CORRECTION)))
    shop.write("../cmemory/lessons.json", '[{"id": "1", "content": "Pin the compiler."}]')
    shop.write("../memory/MEMORY.md", "- [Gone](gone.md) — a dead pointer\n")
    shop.write("../memory/orphan.md", "---\nname: orphan\ndescription: Alone\n---\nText\n")
    found = set()
    for line in SITTING.strip().split("\n"):
        args = [word.format(source=source) for word in shlex.split(line)]
        place = {"PYTHONPATH": str(source), "HOME": str(folder / "home")}
        done = shop.run(*args, "--json", stdin=json.dumps(BATCH), **place)
        found |= fields(json.loads(done.stdout), f"{line.strip()} (exit {done.returncode})")
    assert "decimals" in shop.read(DECISIONS)
    return found


def test_every_json_field_exists(release, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "sitting"
    released, current = sit(release, folder), sit(SOURCE, folder)
    # These two are maps whose keys are the files that an installation happens to have.
    lost = [
        field for field in released - current if not re.search(r"\.changes\.|\.\$defs\.", field)
    ]
    assert sorted(lost) == []


def documented_options(page):
    """Return each `command option` pair of a generated command reference."""
    found = set()
    for section in re.split(r"\n###? (?=[a-z])", page)[1:]:
        command = section.partition("\n")[0]
        forms = " ".join(re.findall(r"(?m)^\| `(.+?)` \|", section))
        words = re.findall(r"(?<![\w-])-{0,2}[a-z][\w-]*", forms)  # flags and choices
        found |= {command, *(f"{command} {word}" for word in words)}
    return found


def options(parser):
    command = parser.prog.removeprefix("memtoad ")
    found = {command}
    for action in parser._actions:
        found |= {f"{command} {word}" for word in (*action.option_strings, *(action.choices or ()))}
        if isinstance(action.choices, dict):
            found = found.union(*map(options, action.choices.values()))
    return found


def test_every_command_flag_and_choice_exists(release):
    released = documented_options((release / "docs/commands.md").read_text())
    current = set().union(*(options(cli.parser_for(name, COMMANDS)) for name in COMMANDS))
    assert "native fold --dry-run" in released
    assert released - current == set()


def answers(source):
    """Return each question that can be answered, with its type and each of its choices."""
    found = set()
    for name, question in yaml.safe_load((source / "copier.yml").read_text()).items():
        if not name.startswith("_") and question.get("when") is not False:
            values = [question["type"], *question.get("choices", {}).values()]
            found |= {(name, value) for value in values}
    return found


def test_every_answer_exists(release):
    assert answers(release) - answers(SOURCE) == set()


def test_every_skill_exists(release):
    names = [path.relative_to(release) for path in release.glob("skills/*/SKILL.md")]
    assert [name for name in names if (SOURCE / name).exists()] == names != []


def mcp_tools(source, folder):
    environment = {**os.environ, "PYTHONPATH": str(source)}
    server = StdioServerParameters(
        command=sys.executable, args=[*PROGRAM[1:], "mcp"], cwd=folder, env=environment
    )

    async def ask():
        async with Client(server, read_timeout_seconds=120) as client:
            return (await client.list_tools()).tools

    return {tool.name: tool.input_schema for tool in asyncio.run(ask())}


def test_every_mcp_tool_takes_the_arguments_that_it_took(release, repo):
    current = mcp_tools(SOURCE, repo.root)
    for name, schema in mcp_tools(release, repo.root).items():
        assert set(schema["properties"]) <= set(current[name]["properties"])
        assert set(current[name].get("required", ())) <= set(schema.get("required", ()))
