"""The README's commands, run as written."""

import json
import re
import shutil

import pytest

from tests.support import SOURCE, context

BLOCKS = re.findall(r"(?s)```\w+\n(.*?)\n```", (SOURCE / "README.md").read_text(encoding="utf-8"))


@pytest.mark.skipif(not shutil.which("uvx"), reason="needs uv")
def test_the_install_command_and_the_example(template, project):
    install, _, _, lesson, denial = BLOCKS
    assert "Next: commit" in template.sh(install.replace("path/to/project", str(project.root)))
    project.sh(lesson)
    edit = {"file_path": "src/billing/due.py", "content": "due = datetime.utcnow()\n"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": edit}
    reply = json.loads(
        project.sh("sh .claude/memtoad/hook.sh", stdin=json.dumps(event))
    )
    assert reply["hookSpecificOutput"]["permissionDecisionReason"] == denial


def test_the_briefing_is_what_the_example_diary_gives(project, tmp_path):
    shutil.copytree(SOURCE / "docs/example", project.root, dirs_exist_ok=True)
    project.commit()
    session = {"CLAUDE_CODE_SESSION_ID": "s", "CLAUDE_ENV_FILE": str(tmp_path / "env")}
    event = json.dumps({"hook_event_name": "SessionStart", "source": "startup", "session_id": "s"})
    reply = project.sh(f"sh {SOURCE}/memtoad/hook.sh", stdin=event, **session)
    age = r"\(updated .*\)"
    assert re.sub(age, "", context(json.loads(reply))) == re.sub(age, "", BLOCKS[2])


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
