"""The one path that writes the diary, and its undo."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from memtoad import files
from memtoad.diary.merge import merge_texts
from memtoad.diary.read.starter import without_starter
from memtoad.diary.store import Diary
from memtoad.diary.write import entry_editor, session_editor
from memtoad.diary.write.batch import validate
from memtoad.diary.write.report import Report
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, RENDERED, SESSION, Project
from memtoad.text import diff, markdown

_ENTRY_FIELDS = ("decisions", "lessons", "entities", "retire", "fold")


def save(project: Project, batch: Any, *, dry_run: bool = False) -> Report:
    """Apply a batch whole, or refuse it and change nothing."""
    validate(batch)
    if dry_run:
        return _plan(project, batch, Report(dry_run=True))[0]
    with files.locked(project.clone_path("diary.lock")):
        report, before, after = _plan(project, batch, Report())
        if after:
            journal: dict[str, str | None] = {}
            for name in DIARY_FILES:
                journal[_journal(project, name, "before")] = (
                    before.get(name) if name in after else None
                )
                journal[_journal(project, name, "after")] = after.get(name)
            _write(project, after, journal)
    return report


def _plan(
    project: Project, batch: Any, report: Report
) -> tuple[Report, Mapping[str, str], dict[str, str]]:
    diary = Diary.read(project)
    _refuse_conflicts(diary)
    allowed = batch.get("allow_secrets", False)
    after: dict[str, str] = {}
    if any(name in batch for name in _ENTRY_FIELDS):
        entries = entry_editor.EntryEditor(diary, report, allow_secrets=allowed)
        entries.apply(batch)
        after = entries.texts()
    if any(name in batch for name in session_editor.FIELDS):
        starter = files.read_text(project.path(f"{RENDERED}/{os.path.basename(SESSION)}"))
        text = diary.texts.get(SESSION) or starter or session_editor.BLANK
        editor = session_editor.SessionEditor(text, report, allow_secrets=allowed)
        if edited := editor.apply(batch, project.git.branch()):
            after[SESSION] = edited
    for name, text in after.items():
        files.require_writable(project.path(name))
        if len(text.encode()) > files.FILE_LIMIT:
            raise MemtoadError(
                "too_large", f"{name} would pass the 50 MB limit for a diary file. Save less."
            )
    report.diff = _diff(diary.texts, after)
    return report, diary.texts, after


def undo(project: Project, *, dry_run: bool = False) -> str:
    """Take back the last save, keeping later edits to other text. Returns the diff."""
    with files.locked(project.clone_path("diary.lock")):
        diary = Diary.read(project)
        _refuse_conflicts(diary)
        restored: dict[str, str | None] = {}
        for name in DIARY_FILES:
            after = files.read_text(_journal(project, name, "after"))
            if after is not None:
                before = files.read_text(_journal(project, name, "before"))
                restored[name] = _reverted(name, diary.texts.get(name, ""), before, after)
        if not restored:
            raise MemtoadError(
                "nothing_to_undo", "There is no save to undo. For older changes, use git."
            )
        if not dry_run:
            sides = ("before", "after")
            used = dict.fromkeys(_journal(project, n, side) for n in DIARY_FILES for side in sides)
            _write(project, restored, used)
        return _diff(diary.texts, restored)


def _reverted(name: str, now: str, before: str | None, after: str) -> str | None:
    if now == after:
        return before
    blank = session_editor.BLANK if name == SESSION else markdown.sections(after)[0]
    target = without_starter(blank if before is None else before)
    text, conflicts = merge_texts(after, now, target, strict=True)
    if conflicts or text == now or not now:
        raise MemtoadError(
            "edited_since",
            f"What the last save wrote in {name} was edited since, so undoing it would lose that "
            "edit. Change the file by hand.",
        )
    return text


def _refuse_conflicts(diary: Diary) -> None:
    for name, text in diary.texts.items():
        if lines := markdown.conflict_lines(text):
            raise MemtoadError(
                "conflict_markers",
                f"{name}:{lines[0]}: the diary has merge conflict markers, so it cannot be "
                "written. Run `merge`, or resolve them by hand.",
            )


def _write(
    project: Project, texts: Mapping[str, str | None], journal: Mapping[str, str | None]
) -> None:
    files.remove_spares(project.path("diary"))
    files.remove_spares(project.clone_path("undo"))
    changes = {project.path(name): text for name, text in texts.items()}
    files.write_all({**changes, **journal})


def _journal(project: Project, name: str, side: str) -> str:
    return project.clone_path(f"undo/{os.path.basename(name)}.{side}")


def _diff(before: Mapping[str, str], after: Mapping[str, str | None]) -> str:
    return "".join(
        diff.unified(name, before.get(name, ""), after[name] or "")
        for name in DIARY_FILES
        if name in after
    )
