"""The mechanical half of /skill-inventory: the skills, what changed, and what stands out."""

from __future__ import annotations

import datetime
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.hosts import claude_folders, plugins
from memtoad.hosts.messages import Payload
from memtoad.hosts.plugins import Plugin
from memtoad.text.dates import today
from memtoad.text.lines import one_line, with_newline
from memtoad.text.markdown import split_front_matter
from memtoad.text.words import terms

STATE_FILE = "skill_inventory_state.json"  # in Claude Code's folder for the project

Source = Literal["local", "personal", "plugin", "built-in"]

_STALE_AFTER = datetime.timedelta(days=180)
_STOP_LENGTH = 200  # enough of a sentence to find it in the file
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
# `name: value`, with any indented or listed lines below it. The engine has no YAML parser.
_FIELD = re.compile(r"(?m)^([\w-]+):[ \t]*(?:[>|][+-]?)?(.*(?:\n[ -].*)*)")
_TOOL = re.compile(r"(?:mcp__[\w-]+|[A-Z]\w+)(?:\([^)]*\))?")
_STOP = re.compile(
    r"(?i)\b(?:stop|halt|abort|refuse|wait for|(?:do|must) not (?:proceed|continue)|and end"
    r"|end here|save nothing|AskUserQuestion)\b"
)
_CONDITION = re.compile(r"\b(?i:if|when|unless|otherwise)\b|^\W*On ")
_CALL = re.compile(
    r"(?:\b(?i:run|invoke|call|use|follow)s?\s(?:the\s)?`?/|Skill\()(?:[\w-]+:)?([a-z][\w-]+)"
    r"|/([\w-]+)/SKILL\.md"
)

_HASH_LENGTH = 16

# Two descriptions overlap when they share more than this many words, and this part of them.
_CHANCE_WORDS = 2
_OVERLAP = 0.4
_QUOTED_WORDS = 6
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


class Skill(NamedTuple):
    """A skill or a slash command. Its calls and stops come from matching words."""

    name: str  # with `plugin:` in front, if it comes from one
    source: Source
    path: str
    description: str
    subagent: bool
    tools: list[str]
    calls: list[str]
    hard_stops: list[str]
    soft_stops: list[str]  # those that depend on a condition
    stale: bool

    @property
    def bare_name(self) -> str:
        """The name without its plugin."""
        return self.name.rpartition(":")[2]

    @property
    def key(self) -> str:
        """A name that no other skill here has."""
        return f"{self.source}/{self.name}"


def find_skills(root: str, plugins: list[Plugin], more_built_in: list[str]) -> list[Skill]:
    """Return the skills of the project, the user, the plugins and the host itself."""
    skills = [
        *_skills_in(Path(root, ".claude"), "local"),
        *_skills_in(Path(claude_folders.config_folder()), "personal"),
    ]
    for plugin in plugins:
        if plugin.folder:
            skills += _skills_in(Path(plugin.folder), "plugin", prefix=f"{plugin.name}:")
    for name in dict.fromkeys([*_BUILT_IN, *more_built_in]):
        skills.append(_parse(name, "built-in", "")._replace(description=_BUILT_IN.get(name, "")))
    names = {skill.bare_name for skill in skills}
    return [_with_real_calls(skill, names) for skill in skills]


def _with_real_calls(skill: Skill, names: set[str]) -> Skill:
    return skill._replace(calls=sorted(names.intersection(skill.calls) - {skill.bare_name}))


def _skills_in(folder: Path, source: Source, prefix: str = "") -> Iterator[Skill]:
    named = [(path.parent.name, path) for path in sorted(folder.glob("skills/*/SKILL.md"))]
    named += [(path.stem, path) for path in sorted(folder.glob("commands/*.md"))]
    for name, path in named:
        if path.is_file():
            text = (files.read_bytes(str(path)) or b"").decode("utf-8-sig", "replace")
            age = datetime.date.today() - datetime.date.fromtimestamp(path.stat().st_mtime)
            skill = _parse(prefix + name, source, text)
            yield skill._replace(path=str(path), stale=age > _STALE_AFTER)


def _parse(name: str, source: Source, text: str) -> Skill:
    document = split_front_matter(with_newline(text))
    fields = {key: one_line(value).strip("\"'") for key, value in _FIELD.findall(document.fields)}
    # `python3 "${CLAUDE_SKILL_DIR}/../../memtoad" save` reads better as `memtoad save`.
    tools = re.sub(r'python3 "\$\S+/([\w-]+)"', r"\1", fields.get("allowed-tools", ""))
    sentences = map(one_line, re.split(r"\n|(?<=\.)\s", document.body))
    stops = list(filter(_STOP.search, sentences))
    return Skill(
        name=name,
        source=source,
        path="",
        description=fields.get("description", ""),
        subagent=fields.get("context") == "fork",
        tools=_TOOL.findall(tools),
        calls=[command or folder for command, folder in _CALL.findall(document.body)],
        hard_stops=[stop[:_STOP_LENGTH] for stop in stops if not _CONDITION.search(stop)],
        soft_stops=[stop[:_STOP_LENGTH] for stop in stops if _CONDITION.search(stop)],
        stale=False,
    )


class Sighting(NamedTuple):
    """How a skill compares with the last time."""

    status: Literal["new", "changed", "known"]
    first_seen: str


class History(NamedTuple):
    """Skills by key: those that are here, and those that have gone since the last inventory."""

    sightings: dict[str, Sighting]
    removed: list[str]
    is_recorded: bool


def remember(root: str, skills: list[Skill]) -> History:
    """Record what is here now, and return how that differs from before."""
    path = os.path.join(claude_folders.project_folder(root), STATE_FILE)
    state = files.read_state(path)
    stored = Payload(state).part("skills")
    records = {key: state["skills"][key] for key in stored.names() if stored.part(key).names()}
    sightings = {}
    for skill in skills:
        digest = hashlib.sha256(skill.description.encode()).hexdigest()[:_HASH_LENGTH]
        sighting = sightings[skill.key] = _compare(stored.part(skill.key), digest)
        records[skill.key] = {
            "first_seen": sighting.first_seen,
            "last_seen": today().iso(),
            "description_hash": digest,
        }
    removed = []
    for key, record in sorted(records.items()):
        if key not in sightings and not record.get("removed"):
            record["removed"] = True
            removed.append(key)
    is_recorded = files.can_write_in(os.path.dirname(path))  # a sandbox does not allow it
    if is_recorded:
        files.write_state(path, {**state, "skills": records})
    return History(sightings, removed, is_recorded)


def _compare(record: Payload, digest: str) -> Sighting:
    first_seen = record.text("first_seen") or today().iso()
    if not record.names():
        return Sighting("new", first_seen)
    if record.text("description_hash") != digest:
        return Sighting("changed", first_seen)
    return Sighting("known", first_seen)


class Overlap(NamedTuple):
    """Two skills that compete for the same request."""

    skills: list[str]
    reason: str


class PluginReport(NamedTuple):
    """A plugin, compared with the local copy of its marketplace."""

    name: str
    marketplace: str
    version: str
    commit: str
    marketplace_moved: bool | None
    reason: str


def lifecycle(skills: list[Skill]) -> dict[str, list[str]]:
    """Map each stage of a project's life to the skills that mention it."""
    stages: dict[str, list[str]] = {stage: [] for stage in _LIFECYCLE}
    for stage, pattern in _LIFECYCLE.items():
        for skill in skills:
            if re.search(pattern, f"{skill.name} {skill.description}", re.I):
                stages[stage].append(skill.name)
    return stages


def overlaps(skills: list[Skill]) -> Iterator[Overlap]:
    """Yield each pair with the same name, or with much the same description."""
    words = {skill.key: set(terms(skill.description)) for skill in skills}
    for index, second in enumerate(skills):
        for first in skills[:index]:
            if first.source == second.source == "built-in":
                continue  # the user can do nothing about these
            names = [first.name, second.name]
            shared = words[first.key] & words[second.key]
            either = words[first.key] | words[second.key]
            if first.bare_name == second.bare_name:
                yield Overlap(names, f"same name ({first.source}, {second.source})")
            elif len(shared) > max(_CHANCE_WORDS, _OVERLAP * len(either)):
                yield Overlap(names, f"both say {', '.join(sorted(shared)[:_QUOTED_WORDS])}")


def plugin_report(plugin: plugins.Plugin) -> PluginReport:
    """Say whether a plugin's marketplace has moved on."""
    moved, reason = _compare_releases(plugin.revision, plugins.on_offer(plugin))
    version, commit = plugin.revision
    return PluginReport(plugin.name, plugin.marketplace, version, commit, moved, reason)


def _compare_releases(have: plugins.Release, offered: plugins.Release) -> tuple[bool | None, str]:
    commits_known = bool(have.commit and offered.commit)
    if offered.version and offered.version != have.version:
        return True, f"the marketplace has version {offered.version}"
    if commits_known and offered.commit != have.commit:
        return True, f"the marketplace is at commit {offered.commit[:10]}"
    if offered.version or commits_known:
        return False, "it matches the marketplace's local copy"
    return None, "the marketplace's local copy does not say"
