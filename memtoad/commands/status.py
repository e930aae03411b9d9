"""`status`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import NamedTuple

from memtoad.commands import Result
from memtoad.diary.model import Session
from memtoad.diary.read.starter import is_starter
from memtoad.diary.store import Diary
from memtoad.install import hand_kept
from memtoad.install.hand_kept import HandKept
from memtoad.project import Project, current_project
from memtoad.recall.briefing.wording import age, newer_state_title
from memtoad.text import markdown
from memtoad.text.lines import one_line

_SMALL_DIARY_BYTES = 24_000  # about 6,000 tokens, which an agent can afford to read whole


class _Status(NamedTuple):
    """The fields are published as JSON."""

    root: str
    folder: str  # of the diary, from the root
    installed: bool
    gitignore_mode: str
    commit_gate: str
    recall: str
    last_updated: str | None
    state: str
    open_items: list[str]
    notes: int
    decisions: int
    lessons: int
    history: int
    bytes: int
    small: bool
    unfilled: list[str]
    missing: list[str]
    conflicted: list[str]
    hand_kept: list[str]  # memory to import, while the diary has no entries or on request
    importer: str | None  # the words that start `import`, if there is such memory or on request


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--importer",
        action="store_true",
        help="also name the memory kept by hand, and the command that imports it",
    )


def run(args: Namespace) -> Result:
    project = current_project()
    diary = Diary.read(project)
    found = hand_kept.survey(project) if args.importer or not diary.entries else HandKept([], [])
    importer = hand_kept.importer(project) if args.importer or found.paths else None
    status = _status_of(project, diary, found, importer)
    return Result(status._asdict(), _described(status, diary.session, found))


def _status_of(project: Project, diary: Diary, found: HandKept, importer: str | None) -> _Status:
    kinds = Counter(entry.kind for entry in diary.entries)
    size = sum(os.path.getsize(project.diary_path(name)) for name in diary.texts)
    return _Status(
        root=project.root,
        folder=project.diary_place,
        installed=project.config.installed,
        gitignore_mode=project.config.gitignore_mode,
        commit_gate=project.config.commit_gate,
        recall=project.config.recall,
        last_updated=diary.session.updated.iso() or None,
        state=diary.session.state,
        open_items=diary.session.open_items,
        notes=len(diary.session.notes),
        decisions=kinds["decision"],
        lessons=kinds["lesson"],
        history=len([entry for entry in diary.entries if not entry.is_active]),
        bytes=size,
        small=size <= _SMALL_DIARY_BYTES,
        unfilled=[name for name, text in diary.texts.items() if is_starter(text)],
        missing=[name for name in project.diary if name not in diary.texts],
        conflicted=[name for name, text in diary.texts.items() if markdown.conflict_lines(text)],
        hand_kept=found.paths,
        importer=importer,
    )


def _described(status: _Status, session: Session, found: HandKept) -> str:
    advice = "small enough to read whole" if status.small else "large, so use `brief` and `search`"
    lines = [
        f"Decisions: {status.decisions}. Lessons: {status.lessons}. Of these, superseded or "
        f"retired: {status.history}. Notes: {status.notes}.",
        f"At {status.bytes // 1000 + 1} KB the diary in {status.folder}/ is {advice}.",
    ]
    if status.installed:
        lines.append(
            f"Settings: gitignore_mode={status.gitignore_mode}, "
            f"commit_gate={status.commit_gate}, recall={status.recall}"
        )
    else:
        lines.append("Memtoad is not set up here; `doctor` says how.")
    if status.unfilled:
        lines.append(f"Nothing recorded yet in: {', '.join(status.unfilled)}")
    if status.missing:
        lines.append(f"Not in this clone: {', '.join(status.missing)}")
    if status.conflicted:
        lines.append(f"Conflict markers in: {', '.join(status.conflicted)}")
    if status.importer and found.paths:
        lines.append(found.offer(status.importer))
    elif status.importer:
        lines.append(
            "No memory kept by hand is in the usual places. "
            f"For any other, run `{status.importer} markdown PATH`."
        )
    if status.state:
        lines.append(f"\nState ({age(session.state_updated)}): {status.state}")
    elif not session.newer_state.text:
        lines.append("\nNo state yet.")
    if session.newer_state.text:
        lines.append(f"\n{newer_state_title(session.newer_state)}: {session.newer_state.text}")
    lines.append("\nOpen items:" if status.open_items else "\nNo open items.")
    for number, item in enumerate(status.open_items, 1):
        lines.append(f"{number}. {one_line(item)}")
    return "\n".join(lines)
