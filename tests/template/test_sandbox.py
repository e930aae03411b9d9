"""Commands in an agent's sandbox, which is made of mounts in a namespace of the test's own."""

import json
import shutil
import subprocess
import sys

import pytest

from memtoad.diary.lock import locked
from memtoad.project import Project
from tests.support import SESSION

READ_ONLY = """
mkdir -p ~/.cache ~/.claude
for folder in .git ~/.cache ~/.claude; do mount --bind -o ro $folder $folder; done
"""
MASKED = """
for name in .bash_profile .mcp.json .claude/settings.local.json .claude/commands; do
  touch $name; mount --bind /dev/null $name
done
"""


@pytest.fixture
def shared_engines():
    """Share none here: a sandbox has to find the cache empty and read-only."""


@pytest.fixture(autouse=True)
def _needs_namespaces(installed):
    if not shutil.which("unshare") or installed.call(["unshare", "-m", "true"]).returncode:
        pytest.skip("this user cannot make a mount namespace")


def command(script, mounts=READ_ONLY):
    memtoad = f'm() {{ "{sys.executable}" .claude/memtoad "$@"; }}'
    return ["unshare", "-m", "bash", "-ec", f"{mounts}\n{memtoad}\n{script}"]


def sandboxed(project, script, mounts=READ_ONLY):
    done = project.call(command(script, mounts))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def gate_reply(project):
    """Ask the project's own hook, for which the source's stands aside."""
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(project.root)}
    event["tool_input"] = {"command": "git commit -m x"}
    hook = [sys.executable, ".claude/memtoad", "--hook"]
    return project.call(hook, stdin=json.dumps(event)).stdout


def test_the_gate_accepts_a_note_from_the_sandbox(installed):
    installed.write("code.py", "pass\n")
    installed.git("add", "code.py")
    assert "deny" in gate_reply(installed)
    sandboxed(installed, "m note 'Chose tabs for the parser'")
    assert gate_reply(installed) == ""
    assert installed.git("status", "--porcelain") == "A  code.py"


def test_what_is_saved_can_be_read_and_stage_says_what_to_run(installed):
    batch = json.dumps({"lessons": [{"slug": "no-yaks", "rule": "Shave no yaks", "why": "Slow"}]})
    script = f"echo '{batch}' | m save --stage || true; m search yaks; m show no-yaks; m brief"
    assert "Run: git add -- diary/" in sandboxed(installed, script)


def test_undo_takes_back_only_the_last_save(installed):
    installed.save(note="Made outside")
    sandboxed(installed, "m note 'Made inside'; m undo")
    assert "Made inside" not in installed.read(SESSION)
    assert installed.error("undo")
    assert "Made outside" in installed.read(SESSION)


def test_a_save_outside_clears_the_sandboxs_state(installed):
    sandboxed(installed, "m note 'Made inside'")
    assert (installed / "diary/.memtoad").exists()
    installed.save(note="Made outside")
    assert not (installed / "diary/.memtoad").exists()


def test_a_save_waits_for_one_outside(installed):
    with locked(Project.at(str(installed.root))):
        inside = subprocess.Popen(command("m note 'Made inside'"), cwd=installed.root)
        with pytest.raises(subprocess.TimeoutExpired):
            inside.wait(2)
    assert inside.wait() == 0


def test_placeholders_are_neither_changes_nor_faults(installed):
    installed.data("doctor", "--fix")
    output = sandboxed(installed, "m commit-mode; m inventory; m doctor", MASKED + READ_ONLY)
    assert output.startswith("SKIP")
