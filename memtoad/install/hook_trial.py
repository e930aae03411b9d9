"""Running a project's hooks for real, against a scratch repository."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import subprocess
from tempfile import TemporaryDirectory
from typing import NamedTuple

from memtoad import files
from memtoad.git import Git
from memtoad.hosts import claude
from memtoad.install import engine_copy
from memtoad.project import DiaryFiles, Project, cache_home

_LESSON = (
    "## probe (May 2026)\n\n**Rule**: Rotate the walrus keys nightly.\n\n**When**: walrus keys\n"
)
_LATER_PART = r" \d; exit 0"  # of a briefing, which a small diary does not need
_COMMIT: dict[str, object] = {"tool_name": "Bash", "tool_input": {"command": "git commit -m probe"}}


class HookCommand(NamedTuple):
    """A shell command that the host runs on an event."""

    event: str
    command: str


class _Probe(NamedTuple):
    """What a hook is sent, and a word that its answer must hold."""

    event: str
    fields: dict[str, object]
    expected: str


_PROBES = (
    _Probe("PreToolUse", _COMMIT, "deny"),
    _Probe("SessionStart", {"source": "startup"}, "walrus"),
    _Probe("UserPromptSubmit", {"prompt": "rotate the walrus keys"}, "walrus"),
    _Probe("PostToolUse", _COMMIT, "app.py"),
)


def failures(project: Project, hooks: list[HookCommand], plugin_root: str) -> list[str]:
    """Return what went wrong when each hook was run as the host would run it."""
    found = []
    with TemporaryDirectory(prefix="memtoad-") as scratch:
        root = os.path.join(scratch, "project")
        git = _scratch_project(project, root)
        env = _environment(scratch, root, plugin_root)
        _share_engines(scratch)
        for probe in _PROBES:
            if probe.event == "PostToolUse":  # it reports on a commit that was really made
                _commit(git)
            for hook in dict.fromkeys(hooks):
                if hook.event != probe.event or re.search(_LATER_PART, hook.command):
                    continue
                if fault := _fault(hook, probe, root, env):
                    found.append(f"The {hook.event} hook does not work: {fault}")
    return found


def _environment(scratch: str, root: str, plugin_root: str) -> dict[str, str]:
    env = {}
    for name, value in os.environ.items():
        if not name.startswith(("GIT_", "MEMTOAD_")):  # these could redirect or silence a hook
            env[name] = value
    env.pop(claude.STARTUP_VARIABLE, None)  # a real shell must not learn of the scratch copy
    env.update(CLAUDE_PROJECT_DIR=root, CLAUDE_PLUGIN_ROOT=plugin_root)
    env.update(CLAUDE_CONFIG_DIR=scratch, XDG_CACHE_HOME=scratch)
    return env


def _share_engines(scratch: str) -> None:
    """Try the unpacked engine that the real hooks run. That also spares compiling another."""
    engines = os.path.join(cache_home(), "engines")
    if os.path.isdir(engines):
        with contextlib.suppress(OSError):  # Windows may make no link, and then one is unpacked
            files.make_folder(f"{scratch}/memtoad")
            os.symlink(engines, f"{scratch}/memtoad/engines")


def _scratch_project(project: Project, root: str) -> Git:
    """The engine is copied, so that the real project's state stays out of it."""
    lessons = DiaryFiles.within("diary").lessons
    contents: dict[str, str | bytes | None] = {f"{root}/{lessons}": _LESSON}
    for name in engine_copy.code_files(project):
        contents[f"{root}/{name}"] = files.read_bytes(project.path(name))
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


def _sh() -> str:
    """Git for Windows puts only its `cmd` folder on PATH, and keeps `sh` in `bin` beside it."""
    beside_git = os.path.join(os.path.dirname(shutil.which("git") or ""), os.pardir, "bin")
    return shutil.which("sh") or shutil.which("sh", path=beside_git) or "/bin/sh"


def _fault(hook: HookCommand, probe: _Probe, root: str, env: dict[str, str]) -> str:
    """Return why the hook did not answer as it should, or nothing."""
    payload = {"hook_event_name": probe.event, "cwd": root, "session_id": "probe", **probe.fields}
    try:
        done = subprocess.run(
            [_sh(), "-c", hook.command],
            input=json.dumps(payload),
            cwd=root,
            env=env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=20,  # as long as the host waits
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return _last_line(str(error))
    if probe.expected in done.stdout:
        return ""
    return _last_line(done.stderr or done.stdout) or "it stayed silent"


def _last_line(output: str) -> str:
    """Return the line in which a failed program gives its reason."""
    return output.strip().rpartition("\n")[2]
