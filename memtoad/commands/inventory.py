"""`inventory`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.inventory import inventory as take_inventory
from memtoad.project import find_project
from memtoad.text.lines import one_line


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
    found = take_inventory(project.root if project else os.getcwd(), args.built_in)
    new = sum(skill["status"] == "new" for skill in found["skills"])
    lines = [f"{len(found['skills'])} skills, {new} of them new since the last inventory."]
    for skill in found["skills"]:
        marks = [skill["source"], skill["status"], *["stale"] * skill["stale"]]
        lines.append(f"{skill['name']} ({', '.join(marks)}): {one_line(skill['description'], 200)}")
        lines += [f"    file: {skill['path']}"] if skill["path"] else []
        for name in ("tools", "calls", "hard_stops", "soft_stops"):
            if skill[name]:
                lines.append(
                    f"    {name.replace('_', ' ')}: {one_line(' | '.join(skill[name]), 600)}"
                )
    for plugin in found["plugins"]:
        commit = plugin["commit"][:10] or "unknown"
        lines.append(
            f"Plugin {plugin['name']} {plugin['version']}, commit {commit}: {plugin['reason']}."
        )
    lines += [f"Overlap: {' and '.join(o['skills'])}: {o['reason']}." for o in found["overlaps"]]
    lines += [f"Gone since the last inventory: {name}" for name in found["removed"]]
    lines.append(f"No skill mentions: {', '.join(found['gaps']) or 'nothing on the checklist'}.")
    return Result(found, "\n".join(lines))
