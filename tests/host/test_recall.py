"""Entries reach the model when its work calls for them, under default permissions."""

import pytest

from tests.host.drive_host import bash, drive
from tests.support import LESSONS, SMALL_DIARY

LESSON = """
## keep-the-ledger (May 2020)

Never call `purge_ledger`.

**Why**: The auditors fined us.

**Applies to**: `src/ledger/**`
**On error**: `ledger.lock`
"""
OFFER = "Project memory that bears on"
WHY = "The auditors fined us"


@pytest.fixture
def shop(copier, project):
    for name, text in SMALL_DIARY.items():
        project.write(name, text)
    project.append(LESSONS, LESSON)
    # A small diary would arrive whole in the briefing, and leave the other hooks nothing to say.
    for number in range(150):
        project.append(LESSONS, f"\n## keep-crate-{number}-cold (May 2026)\n\n{'Cold. ' * 30}\n")
    project.write("src/ledger/book.py", "pages = 1\n")
    copier.copy(project.root)
    return project


@pytest.mark.parametrize(
    "command",
    [
        "cat src/ledger/book.py",
        "cd src/ledger && sed -n 1p book.py",
    ],
)
def test_a_command_brings_its_entry(client, shop, command):
    result = drive(client, shop.root, "Go on.", [bash(command)])
    assert result.saw(f"{OFFER} this command")
    assert result.saw(WHY)


def test_a_failure_brings_its_entry(client, shop):
    result = drive(client, shop.root, "Go on.", [bash("ls ledger.lock")])
    assert result.tool_results()[0]["is_error"]
    assert result.saw(WHY)


def test_a_mentioned_file_brings_its_entry(client, shop):
    assert drive(client, shop.root, "Look at @src/ledger/book.py").saw(WHY)


def test_other_work_brings_nothing(client, shop):
    result = drive(client, shop.root, "Go on.", [bash("cat src/app.py")])
    assert not result.saw(OFFER)
    assert not result.saw(WHY)


def test_a_background_tasks_notice_brings_nothing(client, shop):
    task = bash("sleep 1")
    task["input"].update(run_in_background=True, description="computing a due date timestamp")
    result = drive(client, shop.root, "Go on.", [task, bash("sleep 2")], allow=["Bash(sleep *)"])
    assert result.saw("<task-notification>")
    assert not result.saw("on this request")
