"""`tidy`."""

from __future__ import annotations

from argparse import Namespace

from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.diary.tidy import pairs
from memtoad.project import current_project


def run(args: Namespace) -> Result:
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
