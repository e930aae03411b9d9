"""One import: read a store, screen its records, and save the news in a single batch."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.project import Project
from memtoad.text.secrets import find_secret
from memtoad_tools.importers import adr, amnesia, cmemory, locations, momento, native
from memtoad_tools.importers.history import label_history
from memtoad_tools.importers.ledger import Ledger
from memtoad_tools.importers.plan import Plan
from memtoad_tools.importers.records import Record, refusal
from memtoad_tools.importers.screening import screen

_READERS = {
    "cmemory": cmemory.read,
    "amnesia": amnesia.read,
    "native": native.read,
    "adr": adr.read,
}


@dataclass(frozen=True)
class Transfer:
    """Every record of the store with its outcome, and what `save` had to say."""

    records: list[Record]
    warnings: list[str]
    diff: str


def locate(project: Project, kind: str, given: str | None) -> Path:
    """Return the path that the user gave, or the usual one."""
    path = Path(os.path.expanduser(given) if given else locations.usual_place(kind, project.root))
    if given == "" or not path.exists():
        where = (
            f"There is no {kind} store at {path}" if given is None else f"'{given}' does not exist"
        )
        raise refusal("no_store", where, f"Give the store's path: import {kind} PATH")
    if not (path.is_file() or path.is_dir()):
        raise refusal("wrong_kind", f"{path} is not a file or a folder", "Give the store's path.")
    return path


def read_store(kind: str, path: Path, project_name: str | None) -> list[Record]:
    """Return a store's records, or refuse it."""
    records = momento.read(path, project_name) if kind == "momento" else _READERS[kind](path)
    if not records:
        problem = f"The {kind} store at {path} is empty"
        raise refusal("empty_store", problem, "Check that it is the right one.")
    return records


def transfer(
    project: Project,
    store: Path,
    records: list[Record],
    *,
    dry_run: bool = False,
    replace: bool = False,
    allow_secrets: bool = False,
) -> Transfer:
    """Settle every record, and save those that are new."""
    diary = Diary.read(project)
    ledger = Ledger(project, diary, store)
    plan = Plan(diary, ledger, replace=replace)
    for record in records:
        if record.outcome is None:
            screen(record, allow_secrets=allow_secrets)
        if record.outcome is None:
            plan.take(record)
    label_history(plan, records)
    report = save(project, {**plan.batch, "allow_secrets": allow_secrets}, dry_run=dry_run)
    if plan.identities and not dry_run:
        added = (entry.slug for entry in plan.fields if entry.key not in diary.by_key)
        ledger.remember(plan.identities, next(added, ""))
    for number, record in enumerate(records, 1):
        _hide_secrets(record, number)
    return Transfer(records, _condensed(report.warnings), report.diff)


def _hide_secrets(record: Record, number: int) -> None:
    """A file name or an id can hold a secret too, and a report ends up in logs."""
    if find_secret(record.source):
        record.source = f"record {number}"
    record.remarks = [
        "the details are left out, as they hold a secret" if find_secret(remark) else remark
        for remark in dict.fromkeys(record.remarks)
    ]


def _condensed(warnings: list[str]) -> list[str]:
    """Most stores have no Why at all, and a line for each entry would bury the rest."""
    others = [text for text in warnings if not re.fullmatch(r"\S+ has no Why\.", text)]
    if count := len(warnings) - len(others):
        subject = "1 entry has" if count == 1 else f"{count} entries have"
        others.insert(0, f"{subject} no Why, because the store gave none. `check` lists them.")
    return others
