"""`inventory`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memtoad import inventory
from memtoad.commands import Result
from memtoad.hosts import plugins
from memtoad.inventory import Sighting, Skill
from memtoad.project import find_project
from memtoad.text.lines import counted, one_line

# A model reads the whole report, so no single skill may fill it.
_DESCRIPTION_LENGTH = 200
_DETAIL_LENGTH = 600


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--built-in",
        nargs="*",
        default=[],
        metavar="NAME",
        help="more skills that the host provides",
    )


def run(args: Namespace) -> Result:
    project = find_project(os.getcwd())
    root = project.root if project else os.getcwd()
    installed = [plugin for plugin in plugins.installed() if plugin.project in ("", root)]
    skills = inventory.find_skills(root, installed, args.built_in)
    sightings, removed, is_recorded = inventory.remember(root, skills)
    reports = [inventory.plugin_report(plugin) for plugin in installed]
    overlaps = list(inventory.overlaps(skills))
    lifecycle = inventory.lifecycle(skills)
    gaps = [stage for stage, names in lifecycle.items() if not names]

    new = [skill for skill in skills if sightings[skill.key].status == "new"]
    lines = [f"{counted(len(skills), 'skill')}, {len(new)} new since the last inventory."]
    for skill in skills:
        lines += _skill_lines(skill, sightings[skill.key])
    for report in reports:
        commit = report.commit[:10] or "unknown"
        lines.append(f"Plugin {report.name} {report.version}, commit {commit}: {report.reason}.")
    for overlap in overlaps:
        lines.append(f"Overlap: {' and '.join(overlap.skills)}: {overlap.reason}.")
    lines += [f"Gone since the last inventory: {key}" for key in removed]
    lines.append(f"No skill mentions: {', '.join(gaps) or 'nothing on the checklist'}.")
    if not is_recorded:
        lines.append("Claude Code's folder is read-only here, so this inventory is not remembered.")
    data = {
        "removed": removed,
        "skills": [skill._asdict() | sightings[skill.key]._asdict() for skill in skills],
        "plugins": [report._asdict() for report in reports],
        "overlaps": [overlap._asdict() for overlap in overlaps],
        "lifecycle": lifecycle,
        "gaps": gaps,
    }
    return Result(data, "\n".join(lines))


def _skill_lines(skill: Skill, sighting: Sighting) -> Iterator[str]:
    marks = f"{skill.source}, {sighting.status}"
    if skill.stale:
        marks += ", stale"
    yield f"{skill.name} ({marks}): {one_line(skill.description, _DESCRIPTION_LENGTH)}"
    if skill.path:
        yield f"    file: {skill.path}"
    details = {
        "tools": skill.tools,
        "calls": skill.calls,
        "hard stops": skill.hard_stops,
        "soft stops": skill.soft_stops,
    }
    for title, values in details.items():
        if values:
            yield f"    {title}: {one_line(' | '.join(values), _DETAIL_LENGTH)}"
