"""The commands of the README and the manual, run as written."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support import SOURCE

BLOCKS = re.findall(r"(?s)```\w+\n(.*?)\n```", (SOURCE / "README.md").read_text(encoding="utf-8"))
TASKS = ["start", "daily-work", "teams", "large-memory", "troubleshooting"]
# What differs from run to run: a folder, a commit, a day, a month and a count of characters.
VARYING = r"/home/you/billing|\b[0-9a-f]{10,11}\b|2026-12-31(?: \d\d:\d\d)?|December 2026|(?<=\.md:)\d+|[\d,]+(?= (?:characters|tokens))"


@pytest.fixture
def shell(project, template):
    """Run a line as someone who has installed the command, from the clone `template`."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(line):
        line = re.sub(r"^memtoad init.*", rf"\g<0> --source {template.root}", line, flags=re.M)
        return project.call(["bash", "-c", f"exec 2>&1\n{line}"], PATH=path).stdout

    return run


def as_pattern(shown):
    """A line of three dots stands for any lines."""
    parts = (".+?".join(map(re.escape, re.split(VARYING, part))) for part in shown.split("...\n"))
    return "(?s:.*)".join(parts)


def test_each_command_of_the_tasks_prints_what_the_manual_shows(project, shell):
    project.write("src/billing/legacy.py", "due = datetime.utcnow()\n")
    project.commit()
    for task in TASKS:
        page = (SOURCE / f"docs/{task}.md").read_text(encoding="utf-8")
        console = "".join(re.findall(r"(?s)```console\n(.*?)```", page))
        steps = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", console)
        assert steps
        for command, shown in steps:
            if command.startswith("cat "):  # a file that the reader is taken to have
                project.write(command.removeprefix("cat "), shown)
            printed = shell(command)
            assert re.fullmatch(as_pattern(shown), printed), f"{task}: {command}\n{printed}"


def test_the_readmes_install_and_its_example(project, shell):
    install, _, lesson, denial = BLOCKS
    init = install.splitlines()[-1].replace("path/to/project", str(project.root))
    assert "Next: commit" in shell(init)
    shell(lesson)
    edit = {"file_path": "src/billing/due.py", "content": "due = datetime.utcnow()\n"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": edit}
    reply = json.loads(project.sh("sh .claude/memtoad/hook.sh", stdin=json.dumps(event)))
    assert reply["hookSpecificOutput"]["permissionDecisionReason"] == denial


def test_ci_runs_the_test_command():
    assert BLOCKS[1] in (SOURCE / ".ci/run").read_text().splitlines()


def test_links_between_pages_lead_somewhere():
    for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            path = page.parent / (target or page.name)
            assert path.exists(), (page, target)
            if anchor:
                heading = f"# {anchor.replace('-', ' ')}\n"
                assert heading in path.read_text(encoding="utf-8").lower(), (page, anchor)
