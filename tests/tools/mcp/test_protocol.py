import asyncio
import json
import os
import shutil
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from tests.support import DECISIONS, LESSONS, SESSION


def talk(folder, conversation, mode="auto", **env):
    """Run `conversation(client)` against a real server process."""
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "memtoad_tools", "mcp"],
        cwd=folder,
        env={**os.environ, **env},
    )

    async def run():
        async with Client(server, mode=mode, read_timeout_seconds=120) as client:
            await conversation(client)

    asyncio.run(run())


async def ask(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert bool(result.is_error) == fails, result.content
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_uses_every_tool_and_sees_hand_edits(repo, mode):
    async def conversation(client):
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert list(schemas["generate_snippet"]["properties"]) == [
            *("range", "start_date", "end_date", "format")
        ]
        assert "The shop takes orders." in await ask(client, "retrieve_context")
        repo.append(LESSONS, "\n## by-hand (May 2026)\n\n**Rule**: Pin the c++ compiler.\n")
        assert "by-hand" in await ask(client, "retrieve_context", query='c++ "compiler')

        await ask(client, "log_knowledge", content="Add jitter.", type="gotcha", tags=["queue"])
        for text in ("A shop in Flask.", "A shop in Django."):
            batch = {"decisions": [{"slug": "project-profile", "text": text, "replace": True}]}
            jsonschema.validate(batch, schemas["save"])
            await ask(client, "save", **batch)
        assert "Flask" not in repo.read(DECISIONS)
        assert "Django" in await ask(client, "show", slug="project-profile")
        await ask(client, "retire", slug="one-database", reason="We added Redis")
        assert "no longer applies" in await ask(client, "retrieve_context", query="Postgres")
        summary = json.loads(await ask(client, "generate_snippet", format="json"))
        assert "add-jitter" in [lesson["slug"] for lesson in summary["lessons"]]

    talk(repo / "src", conversation, mode)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_unknown_tool_is_a_protocol_error(repo, mode):
    async def conversation(client):
        with pytest.raises(MCPError, match="The tools are retrieve_context") as raised:
            await client.call_tool("forget", {})
        assert raised.value.error.code == -32602
        assert await ask(client, "retrieve_context")

    talk(repo.root, conversation, mode)


def test_bad_arguments_get_one_message_and_the_server_stays_up(repo):
    secret = "ghp_" + "a1B2c3" * 6
    days = {"start_date": "2026-03-02", "end_date": "2026-03-01"}
    cases = [
        ("log_knowledge", {"content": "x", "type": "idea"}, "`type` should be 'decision',"),
        ("log_knowledge", {"type": "plan"}, "`content` is required"),
        ("log_knowledge", {"content": " ", "type": "plan"}, "`content` is empty"),
        ("log_knowledge", {"content": "x", "type": "plan", "tags": 3}, "`tags` should be"),
        ("log_knowledge", {"content": "x", "type": "plan", "note": "y"}, "`note` is not an"),
        ("log_knowledge", {"content": secret, "type": "gotcha"}, "`content` looks like"),
        ("log_knowledge", {"content": "x", "type": "gotcha", "tags": [secret]}, "`tags` looks"),
        ("log_knowledge", {"content": "x " * 40_000, "type": "decision"}, "64 KB"),
        ("retrieve_context", {"query": "x" * 11_000}, "10 KB"),
        ("generate_snippet", {"range": "custom", **days}, "reversed"),
        ("generate_snippet", {"range": "custom"}, "both start_date and end_date"),
        ("show", {"slug": "money-in-cent"}, "Did you mean money-in-cents"),
        ("save", {"note": "fine", "lessons": [{}]}, "needs the field 'rule'"),
        ("save", {"note": secret}, "the save tool's argument allow_secrets"),
        ("save", {"lesson": "x"}, "the save tool's input schema"),
        ("retire", {"slug": "../x"}, "must be a slug"),
        ("retire", {"slug": "no-naive-datetimes"}, "only the user may weaken a guard"),
    ]

    async def conversation(client):
        for tool, arguments, cause in cases:
            message = await ask(client, tool, fails=True, **arguments)
            assert cause in message
            assert not any(part in message for part in ("\n", secret))
        assert "integer cents" in await ask(client, "show", slug="money-in-cents")

    before = repo.snapshot()
    talk(repo.root, conversation)
    assert repo.snapshot() == before


def test_the_hosts_folder_is_served_once_it_has_a_diary_and_parallel_saves_survive(repo, tmp_path):
    async def conversation(client):
        assert "memtoad init" in await ask(client, "retrieve_context", fails=True)
        shutil.copytree(repo / "diary", tmp_path / "diary")
        plans = (ask(client, "log_knowledge", content=f"Plan {n}", type="plan") for n in range(12))
        await asyncio.gather(*plans)

    talk(repo.root, conversation, CLAUDE_PROJECT_DIR=str(tmp_path))
    assert (tmp_path / SESSION).read_text().count(". Plan ") == 12
    assert "Plan" not in repo.read(SESSION)
