"""`commit-mode`, `tidy` and `inventory`: the mechanical halves of three skills."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.markdown import one_line
from memtoad.diary.store import Diary
from memtoad.diary.tidy import pairs
from memtoad.gate import mode
from memtoad.inventory import inventory as take_inventory
from memtoad.project import DIARY_FILES, current_project, find_project


def commit_mode(args: Namespace) -> Result:
    project = current_project()
    found = mode.commit_mode(project)
    here = [os.path.relpath(project.path(name)).replace(os.sep, "/") for name in found["stage"]]
    stage = f"Stage with: git add -- {' '.join(here)}" if here else "There is nothing to stage."
    if len(here) < len(DIARY_FILES):
        stage += "\nThe other diary files are git-ignored. Updating one still satisfies the gate."
    return Result(found, "\n".join([f"{found['mode']}: {'; '.join(found['reasons'])}.", stage]))


def tidy(args: Namespace) -> Result:
    project = current_project()
    found = pairs(project, Diary.read(project))
    lines = []
    for pair in found:
        verdict = "can be folded into" if pair["foldable"] else "must stay beside"
        lines.append(f"=== {pair['slug']} {verdict} {pair['into']}: {pair['reason']}.")
        if pair["foldable"]:
            lines += [
                "--- before",
                pair["before"],
                "--- after, keeping every word",
                pair["after"],
                "",
            ]
    return Result(found, "\n".join(lines) or "No decision reverses another; nothing to fold.")


def inventory_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--built-in",
        nargs="*",
        default=[],
        metavar="NAME",
        help="more skills that the host provides",
    )


def inventory(args: Namespace) -> Result:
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
