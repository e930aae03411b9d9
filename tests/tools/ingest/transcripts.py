"""Building transcripts in Claude Code's format."""

import json
from pathlib import Path

from memtoad.hosts import claude_folders

TRACE = "Exit code 1\nTraceback (most recent call last):\n  x\n\x1b[31mKeyError: 'PORT'\x1b[0m"

TOKEN = "ghp_" + "a1B2" * 9


def row(role, content, **fields):
    message = {"role": role, "content": content}
    return {"type": role, "timestamp": "2026-03-04T10:00:00Z", "message": message, **fields}


def queued(prompt, **fields):
    attachment = {"type": "queued_command", "prompt": prompt, "commandMode": "prompt", **fields}
    return {"type": "attachment", "timestamp": "2026-03-04T10:00:00Z", "attachment": attachment}


def call(tool, given, output="", failed=False, **fields):
    use = {"type": "tool_use", "id": "t", "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": "t", "content": output, "is_error": failed}
    return [row("assistant", [use]), row("user", [result], **fields)]


def ran(command, error="", **fields):
    return call("Bash", {"command": command}, error, bool(error), **fields)


def write(path, rows, newline="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [line if isinstance(line, str) else json.dumps(line) for line in rows]
    path.write_bytes(newline.join(lines).encode())
    return path


def session(folder, *rows):
    path = Path(claude_folders.project_folder(str(folder)), f"{folder.name}.jsonl")
    return write(path, [row("user", "Hello", cwd=str(folder)), *rows])
