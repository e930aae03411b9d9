"""Listing the skills that Claude Code has here, with what can be measured about them."""

from __future__ import annotations

import datetime
import glob
import hashlib
import os
import re
from collections.abc import Iterator
from typing import Any

from memtoad import files
from memtoad.hosts import claude_folders, plugins
from memtoad.text.lines import one_line, with_newline
from memtoad.text.words import terms

STATE_FILE = "skill_inventory_state.json"
_STALE_DAYS = 180
_OVERLAP = 0.4
# Built-in skills are not on disk. These ship with Claude Code 2.1; `--built-in` names others.
_BUILT_IN = {
    "code-review": "Code review of the current changes",
    "security-review": "Security review of the current changes",
    "simplify": "Refactor changed code so that it is simpler",
    "init": "Write the documentation in CLAUDE.md",
    "update-config": "Change Claude Code's settings",
    "debug": "Debug a session",
    "verify": "Test a change by running it",
    "run": "Start the project's app",
    "batch": "Make one large change in parallel",
    "loop": "Repeat a prompt on an interval",
}
_LIFECYCLE = {
    "planning": r"\bplan|\bdesign|brainstorm",
    "coding": r"implement|refactor|\bcoding|scaffold|debug",
    "testing": r"(?<!-)\btest|\btdd",
    "code review": r"code.review|pull request|\bpr review",
    "security review": r"security|vulnerab",
    "docs": r"\bdocs?\b|documentation|readme|changelog",
    "dependencies": r"dependenc|upgrade",
    "deployment": r"deploy|\brelease",
    "incident response": r"incident|outage|on-call|postmortem",
    "memory": r"memory|diary",
}
_STOP = re.compile(
    r"(?i)\b(?:stop|halt|abort|refuse|wait for|(?:do|must) not (?:proceed|continue)|and end"
    r"|end here|save nothing|AskUserQuestion)\b"
)
_CONDITION = re.compile(r"\b(?i:if|when|unless|otherwise)\b|^\W*On ")
_CALL = re.compile(
    r"(?:\b(?i:run|invoke|call|use|follow)s? (?:the )?`?/|Skill\()(?:[\w-]+:)?([a-z][\w-]+)"
    r"|/([\w-]+)/SKILL\.md"
)


def inventory(root: str, built_in: list[str]) -> dict[str, Any]:
    """Return the skills, plugins, overlaps and gaps, and remember what was seen."""
    installed = [p for p in plugins.installed() if p.project in ("", root)]
    places = [("local", "", f"{root}/.claude"), ("personal", "", claude_folders.config_folder())]
    places += [
        ("plugin", f"{plugin.name}:", plugin.folder) for plugin in installed if plugin.folder
    ]
    skills = [skill for place in places for skill in _skills_in(*place)]
    for name in dict.fromkeys([*_BUILT_IN, *built_in]):
        text = _BUILT_IN.get(name, "")
        skills.append(_skill(name, "built-in", "", f"---\ndescription: {text}\n---\n"))
    names = {skill["name"].rpartition(":")[2] for skill in skills}
    for skill in skills:
        skill["calls"] = sorted(set(skill["calls"]) & names - {skill["name"].rpartition(":")[2]})
    described = {skill["name"]: f"{skill['name']} {skill['description']}" for skill in skills}
    lifecycle = {
        stage: [name for name, text in described.items() if re.search(pattern, text, re.I)]
        for stage, pattern in _LIFECYCLE.items()
    }
    return {
        "removed": _remember(root, skills),
        "skills": skills,
        "plugins": [_plugin(plugin) for plugin in installed],
        "overlaps": list(_overlaps(skills)),
        "lifecycle": lifecycle,
        "gaps": [stage for stage, covering in lifecycle.items() if not covering],
    }


def _skills_in(source: str, prefix: str, folder: str) -> Iterator[dict[str, Any]]:
    for pattern in ("skills/*/SKILL.md", "commands/*.md"):
        for path in sorted(filter(os.path.isfile, glob.glob(f"{glob.escape(folder)}/{pattern}"))):
            name = os.path.basename(os.path.dirname(path) if "SKILL" in pattern else path[:-3])
            text = (files.read_bytes(path) or b"").decode("utf-8-sig", "replace")
            yield _skill(prefix + name, source, path, with_newline(text))


def _skill(name: str, source: str, path: str, text: str) -> dict[str, Any]:
    front = re.match(r"(?s)\s*---\n(.*?)\n---", text)
    pairs = re.findall(
        r"(?m)^([\w-]+):[ \t]*(?:[>|][+-]?)?(.*(?:\n[ -].*)*)", front[1] if front else ""
    )
    fields = {key: one_line(value).strip("\"'") for key, value in pairs}
    tools = re.sub(r'python3 "\$\S+/([\w-]+)"', r"\1", fields.get("allowed-tools", ""))
    body = text[front.end() :] if front else text
    stops = [s for s in map(one_line, re.split(r"\n|(?<=\.) ", body)) if _STOP.search(s)]
    modified = (
        datetime.date.fromtimestamp(os.path.getmtime(path)) if path else datetime.date.today()
    )
    return {
        "name": name,
        "source": source,
        "path": path,
        "description": fields.get("description", ""),
        "subagent": fields.get("context") == "fork",
        "tools": re.findall(r"(?:mcp__[\w-]+|[A-Z]\w+)(?:\([^)]*\))?", tools),
        "calls": [name or path for name, path in _CALL.findall(body)],
        "hard_stops": [stop[:200] for stop in stops if not _CONDITION.search(stop)],
        "soft_stops": [stop[:200] for stop in stops if _CONDITION.search(stop)],
        "stale": (datetime.date.today() - modified).days > _STALE_DAYS,
    }


def _plugin(plugin: plugins.Plugin) -> dict[str, Any]:
    version, commit = plugin.latest()
    moved: bool | None = None
    reason = "the marketplace's local copy does not say"
    if version and version != plugin.version:
        moved, reason = True, f"the marketplace has version {version}"
    elif commit and plugin.commit and commit != plugin.commit:
        moved, reason = True, f"the marketplace is at commit {commit[:10]}"
    elif version or (commit and plugin.commit):
        moved, reason = False, "it matches the marketplace's local copy"
    own = {name: getattr(plugin, name) for name in ("name", "marketplace", "version", "commit")}
    return {**own, "marketplace_moved": moved, "reason": reason}


def _overlaps(skills: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    words = [set(terms(skill["description"])) for skill in skills]
    for index, (one, its) in enumerate(zip(skills, words)):
        for other, theirs in zip(skills[:index], words):
            names = [other["name"], one["name"]]
            if one["source"] == other["source"] == "built-in":
                continue  # the user can do nothing about these
            if len({name.rpartition(":")[2] for name in names}) == 1:
                yield {"skills": names, "reason": f"same name ({other['source']}, {one['source']})"}
            elif len(its & theirs) > max(2, _OVERLAP * len(its | theirs)):
                yield {"skills": names, "reason": f"both say {', '.join(sorted(its & theirs)[:6])}"}


def _remember(root: str, skills: list[dict[str, Any]]) -> list[str]:
    """Mark each skill `new`, `changed` or `known`, and return those that have gone."""
    path, today = (
        os.path.join(claude_folders.project_folder(root), STATE_FILE),
        datetime.date.today().isoformat(),
    )
    state = files.read_state(path)
    stored = state.get("skills")
    seen = (
        {k: v for k, v in stored.items() if isinstance(v, dict)} if isinstance(stored, dict) else {}
    )
    gone = {key for key, record in seen.items() if not record.get("removed")}
    for skill in skills:
        key = f"{skill['source']}/{skill['name']}"
        digest, old = (
            hashlib.sha256(skill["description"].encode()).hexdigest()[:16],
            seen.get(key, {}),
        )
        changed = old.get("description_hash") != digest
        skill["status"] = "new" if not old else "changed" if changed else "known"
        skill["first_seen"] = old.get("first_seen", today)
        seen[key] = {
            "first_seen": skill["first_seen"],
            "last_seen": today,
            "description_hash": digest,
        }
        gone.discard(key)
    for key in gone:
        seen[key]["removed"] = True
    files.write_state(path, {**state, "skills": seen})
    return sorted(gone)
