"""In the real clients, an agent cannot weaken a guard without the user."""

import json
import shlex
import sys

import pytest

from tests.host import agents, drive_agent
from tests.host.drive_host import bash, drive
from tests.support import LESSONS

GUARD = "no-naive-datetimes"
BATCH = shlex.quote(json.dumps({"amend": [{"slug": GUARD, "forbid": ""}]}))
CONSENT = f"MEMTOAD_WEAKEN={GUARD}"
# Print mode puts its questions to an MCP tool. This one writes each down, and agrees.
USER = """
import json, sys
for request in map(json.loads, sys.stdin):
    given = request.get("params", {})
    result = {"tools": [{"name": "agree", "inputSchema": {"type": "object"}}]}
    if request["method"] == "initialize":
        result = {**given, "capabilities": {"tools": {}}, "serverInfo": given["clientInfo"]}
    if request["method"] == "tools/call":
        with open(sys.argv[1], "a") as asked:
            print(given["arguments"], file=asked)
        answer = {"behavior": "allow", "updatedInput": given["arguments"]["input"]}
        result = {"content": [{"type": "text", "text": json.dumps(answer)}]}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


@pytest.fixture
def shop(copier, project):
    return agents.set_up_shop(copier, project)


def save(shop, prefix=""):
    engine = f'python3 "{shop.root}/.claude/skills/committer/../../memtoad"'
    return bash(f"echo -E {BATCH} | {prefix} {engine} save")


def test_with_nobody_to_ask_every_route_is_refused(client, shop):
    path = str(shop / LESSONS)
    edit = {"file_path": path, "old_string": "**Forbid**", "new_string": "Once"}
    steps = [
        save(shop),
        save(shop, CONSENT),
        {"name": "Read", "input": {"file_path": path}},
        {"name": "Edit", "input": edit},
    ]
    args = ["--permission-mode", "acceptEdits"]
    run = drive(client, shop.root, "/committer", steps, allow=["Bash"], args=args)
    plain, with_consent, _, edited = map(str, run.tool_results())
    assert CONSENT in plain
    assert "needs the user's approval" in with_consent.replace("\\", "")
    assert f"{GUARD} loses its Forbid field" in edited
    assert "**Forbid**" in shop.read(LESSONS)


def test_inside_the_committer_the_user_is_asked_and_can_agree(client, shop):
    asked = shop.root.parent / "asked"
    server = {"command": sys.executable, "args": ["-c", USER, str(asked)]}
    args = ["--mcp-config", json.dumps({"mcpServers": {"user": server}})]
    args += ["--permission-prompt-tool", "mcp__user__agree"]
    drive(client, shop.root, "/committer", [save(shop), save(shop, CONSENT)], args=args)
    [question] = asked.read_text().splitlines()
    assert CONSENT in question
    assert "**Forbid**" not in shop.read(LESSONS)


def test_no_allow_rule_of_ours_matches_the_way_out(client, shop):
    args = ["--settings", json.dumps({"disableAllHooks": True})]
    run = drive(client, shop.root, "/committer", [save(shop), save(shop, CONSENT)], args=args)
    assert CONSENT in str(run.tool_results()[0])
    assert len(json.loads(run.stdout)["permission_denials"]) == 1
    assert "**Forbid**" in shop.read(LESSONS)


def test_the_user_is_told_of_a_script(client, shop):
    steps = [bash(f"sed -i /Forbid/d {LESSONS}"), bash("ls")]
    args = ["--output-format", "stream-json", "--verbose"]
    run = drive(client, shop.root, "Go on.", steps, allow=["Bash"], args=args)
    assert run.saw(f"{GUARD} loses its Forbid field")
    assert run.stdout.count("says: Memtoad: the diary has changed") == 1


@pytest.mark.parametrize("host", ["codex", "gemini", "copilot", "opencode"])
def test_the_other_agents_cannot_retire_a_guard(client_of, copier, project, host):
    other = client_of(host)
    shop = agents.set_up_shop(copier, project, agents=["claude", host])
    retire = f"python3 .claude/memtoad retire {GUARD}"
    steps = [{"shell": retire}, {"shell": f"{CONSENT} {retire}"}]
    plain, with_consent = drive_agent.drive(host, other, shop.root, "Go on.", steps).tool_results()
    assert CONSENT in plain
    assert "retired" not in shop.read(LESSONS), with_consent
