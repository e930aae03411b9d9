"""What stands out among the skills and plugins: overlaps, gaps and pending updates."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.hosts import plugins
from memtoad.inventory.skills import Skill
from memtoad.text.words import terms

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
    moved, reason = _compare(plugin.revision, plugins.on_offer(plugin))
    version, commit = plugin.revision
    return PluginReport(plugin.name, plugin.marketplace, version, commit, moved, reason)


def _compare(have: plugins.Revision, offered: plugins.Revision) -> tuple[bool | None, str]:
    commits_known = bool(have.commit and offered.commit)
    if offered.version and offered.version != have.version:
        return True, f"the marketplace has version {offered.version}"
    if commits_known and offered.commit != have.commit:
        return True, f"the marketplace is at commit {offered.commit[:10]}"
    if offered.version or commits_known:
        return False, "it matches the marketplace's local copy"
    return None, "the marketplace's local copy does not say"
