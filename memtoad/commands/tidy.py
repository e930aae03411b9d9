"""`tidy`: list the reversed decisions, and what folding each would leave."""

from __future__ import annotations

from argparse import Namespace

from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.diary.tidy import Pair, pairs
from memtoad.project import current_project


def run(args: Namespace) -> Result:
    project = current_project()
    found = pairs(project, Diary.read(project))
    text = "\n".join(map(_described, found)) or "No decision reverses another; nothing to fold."
    return Result([pair.published() for pair in found], text)


def _described(pair: Pair) -> str:
    if pair.users:
        return f"=== {pair.old.slug} must stay beside {pair.new.slug}: {pair.reason}."
    return (
        f"=== {pair.old.slug} can be folded into {pair.new.slug}: {pair.reason}.\n"
        f"--- before\n{pair.before}\n"
        f"--- after, keeping every word\n{pair.after}\n"
    )
