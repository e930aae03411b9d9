"""Each real client's model is given all of 1,000 names, once, and keeps them."""

import json
import re
import shutil
import sys

import pytest

from memtoad.hosts import table
from tests.host import drive_agent, drive_host
from tests.support import LESSONS, SMALL_DIARY, Repo

NAMES = [f"parcels-for-the-northern-depot-go-by-rail-{number:04}" for number in range(1000)]
ASKED = "Get to work."
TASK = "Look around."


@pytest.fixture(scope="module")
def _installed(copier_template, tmp_path_factory):
    lessons = "".join(f"\n## {name} (June 2026)\n\nIt is cheaper.\n" for name in NAMES)
    diary = {**SMALL_DIARY, LESSONS: SMALL_DIARY[LESSONS] + lessons}
    shop = Repo.create(tmp_path_factory.mktemp("thousand") / "shop", diary)
    shop.copier("copy", "-d", f"agents={','.join(table.NAMES)}", copier_template, ".")
    shop.commit()
    return shop


@pytest.fixture
def shop(_installed, tmp_path):
    root = shutil.copytree(_installed.root, tmp_path / "shop")
    return Repo(root, (sys.executable, root / ".claude/memtoad"))


@pytest.fixture
def run(client_of, shop, tmp_path):
    """Return a function that runs a client, always in one home, and returns its requests."""

    def requests(host, prompt, steps=(), *args):
        options = {"home": tmp_path / "client-home", "args": args}
        if host == "claude":
            result = drive_host.drive(client_of("client"), shop.root, prompt, steps, **options)
        else:
            result = drive_agent.drive(host, client_of(host), shop.root, prompt, steps, **options)
        return [json.dumps(request) for request in result.requests]

    return requests


def assert_named_once(request):
    """A name may stand twice in one briefing, as the newest do. A second briefing doubles all."""
    found = re.findall(r"parcels-for-the-northern-depot-go-by-rail-\d{4}", request)
    assert len(set(found)) == len(NAMES)
    assert len(found) < len(NAMES) + 100


def of_the_subagent(requests):
    return next(request for request in requests if TASK in request and ASKED not in request)


def test_claude_code(run):
    task = {"description": "Look", "subagent_type": "Explore", "prompt": TASK}
    requests = run("claude", ASKED, [{"name": "Agent", "input": task}])
    assert_named_once(requests[0])
    assert_named_once(of_the_subagent(requests))
    assert_named_once(run("claude", "More.", [], "--continue")[-1])
    for command in ("/compact", "/clear"):
        # One process takes both messages, as it does from a user.
        rows = [{"type": "user", "message": {"role": "user", "content": command}}]
        rows.append({"type": "user", "message": {"role": "user", "content": f"After {command}"}})
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        last = run("claude", "\n".join(map(json.dumps, rows)), [], "--continue", *streams)[-1]
        assert ASKED not in last
        assert ("After /compact" in last) == (command == "/compact")
        assert_named_once(last)


def test_codex(run):
    [first] = run("codex", ASKED)
    assert_named_once(first)
    skills = set(re.findall(r"/([\w-]+)/SKILL\.md", first))
    assert "committer" in skills
    assert not skills & {"list", "tidy", "diary-review"}
    steps = [
        {"shell": "echo big", "tokens": 900_000},
        {"name": "spawn_agent", "namespace": "multi_agent_v1", "input": {"message": TASK}},
        *[{"shell": "sleep 2"}] * 2,  # the subagent runs beside its parent, and may take one
    ]
    requests = run("codex", "$tidy", steps, "resume", "--last")
    resumed, _summary, compacted, *_ = requests
    assert ASKED in resumed
    assert "memtoad:copy" in resumed  # the user can still start a hidden skill
    assert_named_once(resumed)
    assert "echo big" not in compacted
    assert_named_once(compacted)
    assert_named_once(of_the_subagent(requests))


def test_gemini(run):
    assert_named_once(run("gemini", ASKED)[0])
    steps = [{"name": "invoke_agent", "input": {"agent_name": "generalist", "prompt": TASK}}]
    requests = run("gemini", "More.", steps, "--resume", "latest")
    assert_named_once(requests[0])
    assert_named_once(next(request for request in requests if "More." not in request))
    assert_named_once(requests[-1])


def test_gemini_after_a_compression(run, shop):
    # Without a terminal, only a hook that refuses the answer can send further prompts.
    refusal = json.dumps({"decision": "deny", "reason": "Go on."})
    command = f"echo >> turns; test $(wc -l < turns) -gt 3 || echo '{refusal}'"
    settings = json.loads(shop.read(".gemini/settings.json"))
    settings["hooks"]["AfterAgent"] = [{"hooks": [{"type": "command", "command": command}]}]
    shop.write(".gemini/settings.json", json.dumps(settings))
    *_, compressed, following, last = run("gemini", ASKED, [{"text": "ok", "tokens": 600_000}])
    assert NAMES[0] not in compressed
    assert_named_once(following)
    assert_named_once(last)


def test_copilot(run):
    task = {"name": "look", "description": "Look", "agent_type": "explore", "prompt": TASK}
    requests = run("copilot", ASKED, [{"name": "task", "input": task}])
    assert_named_once(requests[0])
    assert_named_once(of_the_subagent(requests))
    # Copilot compacts in the background, so the later steps give it time.
    steps = [{"shell": "echo big", "tokens": 190_000}, {"shell": "sleep 2"}, {"shell": "true"}]
    requests = run("copilot", "More.", steps, "--continue")
    assert ASKED in requests[0]
    assert_named_once(requests[0])
    assert "echo big" not in requests[-1]
    assert_named_once(requests[-1])


@pytest.mark.parametrize("host", ["codex", "gemini", "copilot", "opencode"])
def test_a_clear_that_is_typed_in_a_terminal(client_of, shop, host):
    typed = ["/clear", "Begin afresh."]
    model = "gpt-6-sol" if host == "codex" else None  # with an older one, it opens a dialog first
    result = drive_agent.drive(host, client_of(host), shop.root, ASKED, typed=typed, model=model)
    assert not result.timed_out, result.stdout[-1500:]
    requests = [request for request in map(json.dumps, result.requests) if typed[-1] in request]
    afresh = max(requests, key=len)  # another may ask for the session's title
    assert ASKED not in afresh
    assert_named_once(afresh)


def test_opencode(run):
    task = {"description": "Look", "subagent_type": "general", "prompt": TASK}
    requests = run("opencode", ASKED, [{"name": "task", "input": task}])
    assert_named_once(requests[0])
    assert_named_once(of_the_subagent(requests))
    requests = run("opencode", "More.", [{"shell": "echo big", "tokens": 199_000}], "--continue")
    assert ASKED in requests[0]
    assert_named_once(requests[0])
    assert any("Keep in the summary" in request for request in requests)
    assert_named_once(requests[-1])
