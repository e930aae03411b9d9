"""The one path by which anything is recorded in the diary."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from memtoad import files, fragments
from memtoad.diary.backups.recovery import bring_back
from memtoad.diary.store import Diary
from memtoad.diary.write import changes, disk
from memtoad.diary.write.batch import Batch, validate
from memtoad.diary.write.entry_editor import edit_entries
from memtoad.diary.write.journal import Revision
from memtoad.diary.write.report import Report
from memtoad.diary.write.session_editor import edit_session
from memtoad.diary.write.session_file import BLANK
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.project import USUAL_FILES, DiaryFiles, Project
from memtoad.text.secrets import mark_secrets

_NO_BACKUP = (
    "The diary is saved, but Memtoad's backup folder is read-only here, as in a sandbox. "
    "Ignored diary files get their copy when Memtoad next runs outside it."
)


def save(project: Project, batch: Any, *, dry_run: bool = False) -> Report:
    """Apply a batch, as JSON gives it, whole; or refuse it and change nothing."""
    validate(batch)
    reports = []  # one for each attempt, because a save starts again when a file changes under it

    def plan() -> list[Revision]:
        reports.append(Report(dry_run=dry_run))
        return _plan(project, batch, reports[-1])

    if dry_run:
        plan()
    else:
        notices = bring_back(project)
        disk.change(project, plan, undoable=True)
        reports[-1].warnings += [Finding("warning", "restored", notice) for notice in notices]
        if reports[-1].diff and not project.can_keep_state:
            reports[-1].warnings.append(Finding("warning", "no_backup", _NO_BACKUP))
    return reports[-1]


def edited_texts(
    texts: Mapping[str, str],
    batch: Batch,
    branch: str,
    report: Report,
    *,
    by_slug: bool = False,
    names: DiaryFiles = USUAL_FILES,
) -> dict[str, str]:
    """Return the new text of each file that a valid batch changes."""
    mark: changes.Marker = _unchanged
    if batch.get("allow_secrets"):
        mark = mark_secrets
    edited = {}
    entry_changes = changes.entry_changes(batch)
    if any(entry_changes):
        edited = edit_entries(Diary(texts, names), entry_changes, report, mark, by_slug=by_slug)
    session_changes = changes.session_changes(batch, branch)
    if any(session_changes):
        text = edit_session(texts.get(names.session) or BLANK, session_changes, report, mark)
        if text is not None:
            edited[names.session] = text
    return edited


def _unchanged(text: str) -> str:
    return text


def _plan(project: Project, batch: Batch, report: Report) -> list[Revision]:
    before = disk.read_for_writing(project)
    texts = dict(before)
    if not texts.get(project.diary.session):  # a fresh clone lacks it where git ignores it
        starter = os.path.basename(project.diary.session)
        texts[project.diary.session] = fragments.find(project, starter)
    revisions = []
    # Hybrid mode is for teams, whose branches would all add their entries at the same place.
    by_slug = project.config.installed and project.config.gitignore_mode == "hybrid"
    edited = edited_texts(
        texts, batch, project.git.branch(), report, by_slug=by_slug, names=project.diary
    )
    for name, text in edited.items():
        files.require_writable(project.diary_path(name))
        if len(text.encode()) > files.FILE_LIMIT:
            raise MemtoadError(
                "too_large", f"{name} would pass the 50 MB limit for a diary file. Save less."
            )
        revisions.append(Revision(name, before.get(name), text))
    report.diff = disk.unified_diff(revisions)
    return revisions
