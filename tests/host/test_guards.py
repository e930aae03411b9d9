"""Guards stop the real client, through either of its tools for shell commands."""

import pytest

from tests.host.drive_host import bash, drive
from tests.support import LESSONS, SMALL_DIARY

LESSON = """
## keep-the-stamp (May 2026)

Only the release job writes the stamp.

**Why**: A local stamp went out to customers.

**Forbid command**: `touch stamp`
"""
BAD = "echo 'now = utcnow()' >> src/billing/due.py"
COMMIT = "git commit -qam x"
TOOLS = ["Bash", "Monitor"]


def monitor(command):
    return {
        "name": "Monitor",
        "input": {"command": command, "description": "d", "timeout_ms": 9000},
    }


@pytest.fixture
def shop(copier, project):
    for name, text in SMALL_DIARY.items():
        project.write(name, text)
    project.append(LESSONS, LESSON)
    project.write("src/billing/due.py", "total = 1\n")
    copier.copy(project.root)
    project.sh("git config user.name Test; git config user.email test@example.com")
    project.commit()
    return project


def test_a_forbidden_command_does_not_run(client, shop):
    steps = [bash("touch stamp"), monitor("touch stamp")]
    results = drive(client, shop.root, "Go on.", steps, allow=TOOLS).tool_results()
    assert ["went out to customers" in str(result) for result in results] == [True, True]
    assert not (shop / "stamp").exists()


def test_a_line_from_the_shell_is_not_committed(client, shop):
    steps = [bash(BAD), bash(COMMIT), monitor(COMMIT)]
    results = drive(client, shop.root, "Go on.", steps, allow=TOOLS).tool_results()
    assert ["adds a forbidden line" in str(result) for result in results] == [False, True, True]


def test_a_commit_that_finishes_later_is_reported(client, shop):
    shop.write("ship.sh", f"sleep 1; {BAD}; {COMMIT}")
    steps = [monitor("sh ship.sh"), bash("sleep 3")]
    assert drive(client, shop.root, "Go on.", steps, allow=TOOLS).saw("src/billing/due.py:2")
