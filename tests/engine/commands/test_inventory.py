import json

import pytest

from tests.support import Repo


def skill(description, body=""):
    fields = f"description: >\r\n  {description}\r\nallowed-tools: Read, Bash(git *)"
    return f"---\r\n{fields}\r\n---\r\n{body}"


@pytest.fixture
def user(repo, home):
    """Claude Code's own folder, with a personal skill and a plugin. The project has a skill too."""
    body = "Run /lint. Stop here. If it fails, stop."
    repo.write(".claude/skills/ship/SKILL.md", skill("Deploy it", body))
    user = Repo(home / ".claude")
    user.write("skills/lint/SKILL.md", skill("Run the tests"))
    user.write("cache/kit/skills/ship/SKILL.md", skill("Other"))
    record = {"installPath": str(user / "cache/kit"), "version": "1.0.0", "gitCommitSha": "abc"}
    user.write("plugins/installed_plugins.json", json.dumps({"plugins": {"kit@market": [record]}}))
    catalogue = {"plugins": [{"name": "kit", "source": "./", "version": "1.1.0"}]}
    user.write("plugins/marketplaces/market/.claude-plugin/marketplace.json", json.dumps(catalogue))
    return user


def skills(repo, *args):
    return {skill["name"]: skill for skill in repo.data("inventory", *args)["skills"]}


def test_every_source_is_covered(repo, user):
    found = skills(repo, "--built-in", "extra")
    sources = [found[name]["source"] for name in ("ship", "lint", "kit:ship", "extra")]
    assert sources == ["local", "personal", "plugin", "built-in"]


def test_a_skill_is_described_by_its_text(repo, user):
    expected = {
        "description": "Deploy it",
        "tools": ["Read", "Bash(git *)"],
        "calls": ["lint"],
        "hard_stops": ["Stop here."],
        "soft_stops": ["If it fails, stop."],
    }
    ship = skills(repo)["ship"]
    assert {name: ship[name] for name in expected} == expected


def test_a_plugin_is_compared_with_its_marketplace(repo, user):
    [plugin] = repo.data("inventory")["plugins"]
    assert plugin["reason"] == "the marketplace has version 1.1.0"


def test_two_skills_with_one_name_overlap(repo, user):
    overlaps = repo.data("inventory")["overlaps"]
    assert ["ship", "kit:ship"] in [overlap["skills"] for overlap in overlaps]


def test_only_a_stage_without_a_skill_is_a_gap(repo, user):
    assert {"incident response", "deployment"} & set(repo.data("inventory")["gaps"]) == {
        "incident response"
    }


def test_a_second_run_tells_changed_skills_from_known_ones(repo, user):
    assert skills(repo)["lint"]["status"] == "new"
    user.write("skills/lint/SKILL.md", skill("Changed"))
    found = skills(repo)
    assert (found["ship"]["status"], found["lint"]["status"]) == ("known", "changed")


def test_a_skill_that_has_gone_is_named_once(repo, user):
    repo.data("inventory", "--built-in", "extra")
    assert [repo.data("inventory")["removed"] for _ in range(2)] == [["built-in/extra"], []]


def test_a_call_is_seen_in_text_pasted_from_a_web_page(repo):
    repo.write(".claude/skills/ship/SKILL.md", "Run\xa0/verify first.\n")
    (ship,) = [skill for skill in repo.data("inventory")["skills"] if skill["name"] == "ship"]
    assert ship["calls"] == ["verify"]
