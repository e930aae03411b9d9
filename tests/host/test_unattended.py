"""In a fresh, untrusted clone, an agent that may only edit files and run git can commit."""

import pytest

from tests.host.drive_host import bash, drive
from tests.support import SESSION, Repo

COMMIT = bash("git commit -qam Coupons")
HEADING = "## Most Recent Sessions"
NOTE = f"{HEADING}\n\n- **2026-03-03**: Finance needs coupons."
GIT = "Bash(git *)"


@pytest.fixture
def clone(copier, tmp_path):
    def make(mode):
        origin = Repo.create(tmp_path / "origin")
        # A first session would otherwise approve `note` in the clone's local settings.
        copier.copy(origin.root, gitignore_mode=mode, allow_reads=False)
        origin.commit()
        origin.git("clone", "-q", ".", "../clone")
        repo = Repo(tmp_path / "clone")
        repo.sh("git config user.name Test; git config user.email test@example.com")
        repo.append("src/app.py", "coupons = []\n")
        return repo

    return make


def tool(name, repo, **fields):
    return {"name": name, "input": {"file_path": str(repo / SESSION), **fields}}


@pytest.mark.parametrize("mode", ["shared", "hybrid"])
def test_the_edit_that_a_denial_offers_gets_the_commit_through(client, clone, mode):
    repo = clone(mode)
    refused = bash('python3 .claude/memtoad note --stage "Why" && git commit -qam Coupons')
    old = HEADING if (repo / SESSION).exists() else ""
    edit = tool("Edit", repo, old_string=old, new_string=NOTE)
    steps = [COMMIT, refused, tool("Read", repo), edit, COMMIT]
    result = drive(client, repo.root, "commit", steps, allow=["Edit", GIT])
    said = [str(block["content"]) for block in result.tool_results()]
    assert f"under `{HEADING}` in {repo / SESSION}" in said[0]
    assert ("have to create" in said[0]) == (not old)
    assert "approval" in said[1]
    assert repo.git("log", "-1", "--format=%s") == "Coupons", said
    assert not result.saw("Memtoad: commit ")


def test_the_manuals_rule_lets_the_note_through(client, clone):
    repo = clone("hybrid")
    retry = bash('python3 .claude/memtoad note --stage "Why" && git commit -qam Coupons')
    allow = [GIT, "Bash(python3 .claude/memtoad note *)"]
    drive(client, repo.root, "commit", [COMMIT, retry], allow=allow)
    assert repo.git("log", "-1", "--format=%s") == "Coupons"


def test_a_clone_of_a_private_project_is_not_gated(client, clone):
    repo = clone("private")
    drive(client, repo.root, "commit", [COMMIT], allow=[GIT])
    assert repo.git("log", "-1", "--format=%s") == "Coupons"
