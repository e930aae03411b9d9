"""What a range changes in the code that Memtoad runs on each teammate's machine."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from memtoad.diary.committed import json_at
from memtoad.gate.check.commits import Range
from memtoad.gate.rule import some_of
from memtoad.hosts import table
from memtoad.project import CONFIG, ENGINE, Project

_PARTS = {
    f"{ENGINE}/engine.zip": "the engine",
    f"{ENGINE}/__main__.py": "the launcher",
    f"{ENGINE}/hook.sh": "the hook script",
    ".opencode/plugins/memtoad.js": "the OpenCode plugin",
}
_VERBS = {"A": "is added", "D": "is removed"}


class RunChange(NamedTuple):
    """A file, and what happens to it as a clause without a full stop."""

    file: str
    what: str


def changes_to_what_runs(project: Project, span: Range) -> list[RunChange]:
    """Compare the engine's folder and Memtoad's hooks at the two ends of a range."""
    hook_files = [host.hook_file for host in table.every()]
    found = []
    others = []
    for path, status in project.git.changes("diff-tree", "-r", span.base, span.end, "--").items():
        verb = _VERBS.get(status, "changes")
        if path in _PARTS:
            found.append(RunChange(path, f"{_PARTS[path]} {verb}"))
        elif path == CONFIG:
            answers = _changed_answers(*_both_ends(project, span, path)) if status == "M" else ""
            found.append(RunChange(path, f"the config {verb}{answers}"))
        elif path.startswith(f"{ENGINE}/"):
            others.append(path.removeprefix(f"{ENGINE}/"))
        elif path in hook_files:
            before, after = map(_our_hooks, _both_ends(project, span, path))
            if before != after:
                found.append(RunChange(path, "Memtoad's hook lines change"))
    if others:  # an update from a release that copied its source removes hundreds
        found.append(RunChange(ENGINE, f"files beside the engine change ({some_of(others)})"))
    return found


def _both_ends(project: Project, span: Range, name: str) -> list[dict[str, Any]]:
    return [json_at(project, commit, project.prefix + name) for commit in (span.base, span.end)]


def _changed_answers(before: dict[str, Any], after: dict[str, Any]) -> str:
    keys = [key for key in sorted({*before, *after}) if before.get(key) != after.get(key)]
    return f" ({', '.join(keys)})" if keys else ""


def _our_hooks(value: object, trail: str = "") -> set[str]:
    """Return each handler that names Memtoad, with its event and matcher, in any host's layout."""
    found: set[str] = set()
    if isinstance(value, list):
        for member in value:
            found |= _our_hooks(member, trail)
    elif isinstance(value, dict) and "command" in value:
        handler = json.dumps(value, sort_keys=True)
        if "memtoad" in handler.lower():
            found.add(trail + handler)
    elif isinstance(value, dict):
        for key, member in value.items():
            found |= _our_hooks(member, f"{trail}{value.get('matcher', '')} {key} ")
    return found
