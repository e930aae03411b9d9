"""Calling a hook script as some host would."""

import json

from tests.support import HOOK

BAD_LINE = "due = utcnow()"


def call(repo, event, *arguments, env=None, **fields):
    """Return the hook's parsed answer, which is empty for silence."""
    payload = {"hook_event_name": event, "cwd": str(repo.root), **fields}
    argv = [*HOOK, *arguments]
    done = repo.call(argv, json.dumps(payload), **(env or {}))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def denial(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])
