"""Running a project's hooks for real, against a scratch repository."""

from __future__ import annotations

import glob
import json
import os
import shutil
import subprocess
from tempfile import TemporaryDirectory

from memtoad import files
from memtoad.git import Git
from memtoad.project import LESSONS, Project

_LESSON = (
    "## probe (May 2026)\n\n**Rule**: Rotate the walrus keys nightly.\n\n**When**: walrus keys\n"
)
_COMMIT: dict[str, object] = {"tool_name": "Bash", "tool_input": {"command": "git commit -m probe"}}
# By event and script: what the hook is sent, and a word that its answer must hold.
_PROBES: dict[tuple[str, str], tuple[dict[str, object], str]] = {
    ("PreToolUse", "gate"): (_COMMIT, "deny"),
    ("SessionStart", "recall"): ({"source": "startup"}, "walrus"),
    ("UserPromptSubmit", "recall"): ({"prompt": "rotate the walrus keys"}, "walrus"),
    ("PostToolUse", "record"): (_COMMIT, "app.py"),
}


def failures(project: Project, commands: list[tuple[str, str]], plugin_root: str = "") -> list[str]:
    """Return what went wrong when each (event, command) was run as the host would run it."""
    with TemporaryDirectory(prefix="memtoad-") as scratch:
        root = os.path.join(scratch, "project")
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GIT_", "MEMTOAD_"))
        }
        env.update(CLAUDE_PROJECT_DIR=root, CLAUDE_PLUGIN_ROOT=plugin_root)
        env.update(CLAUDE_CONFIG_DIR=scratch, XDG_CACHE_HOME=scratch)
        git = _scratch_project(project, root)
        found = []
        for (event, script), (fields, expected) in _PROBES.items():
            if script == "record":
                _commit(git)
            payload = json.dumps(
                {"hook_event_name": event, "cwd": root, "session_id": "probe", **fields}
            )
            for command in {c for e, c in commands if e == event and f"memtoad_{script}" in c}:
                output, errors = _run(command, payload, env)
                if expected not in output:
                    cause = (errors or output).strip().rpartition("\n")[2] or "it stayed silent"
                    found.append(f"The {event} hook memtoad_{script}.py does not work: {cause}")
        return found


def _scratch_project(project: Project, root: str) -> Git:
    """The scripts are copied, so that the real project's state stays out of it."""
    contents: dict[str, str | bytes | None] = {f"{root}/{LESSONS}": _LESSON}
    for pattern in ("hooks/memtoad_*.py", "memtoad/**/*.py"):
        for path in glob.glob(f"{glob.escape(project.root)}/.claude/{pattern}", recursive=True):
            contents[root + path[len(project.root) :]] = files.read_bytes(path)
    files.write_all(contents, durable=False)
    git = Git(root, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
    git.run("init", "-q", "--template=")
    git.run("add", "diary")
    _commit(git)
    files.write_all({f"{root}/app.py": "x = 1\n"}, durable=False)
    git.run("add", "app.py")
    return git


def _commit(git: Git) -> None:
    git.run("-c", "user.name=probe", "-c", "user.email=probe@localhost", "commit", "-qm", "probe")


def _run(command: str, payload: str, env: dict[str, str]) -> tuple[str, str]:
    argv = [shutil.which("sh") or "/bin/sh", "-c", command]
    try:
        done = subprocess.run(
            argv,
            input=payload,
            env=env,
            capture_output=True,
            errors="replace",
            timeout=20,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return "", str(error)
    return done.stdout, done.stderr
