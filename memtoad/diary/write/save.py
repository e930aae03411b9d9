"""The one path by which anything is recorded in the diary."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from typing import Any

from memtoad import files, fragments
from memtoad.diary.read.links import cited_files
from memtoad.diary.recovery import bring_back
from memtoad.diary.stale.marks import note_planned
from memtoad.diary.store import Diary
from memtoad.diary.write import changes, disk
from memtoad.diary.write.batch import Batch, validate
from memtoad.diary.write.changes import Heads, Occasion, SaveReport
from memtoad.diary.write.consent import Consent, losses_from
from memtoad.diary.write.entry_editor import edit_entries
from memtoad.diary.write.entry_file import OpenEntries
from memtoad.diary.write.journal import Revision
from memtoad.diary.write.session_editor import BLANK, edit_session
from memtoad.errors import MemtoadError
from memtoad.findings import Finding
from memtoad.project import USUAL_FILES, WAITING, DiaryFiles, Project
from memtoad.text.dates import read_date, today
from memtoad.text.lines import BOM
from memtoad.text.secrets import mark_secrets

_NO_BACKUP = (
    "The diary is saved, but Memtoad's backup folder is read-only here, as in a sandbox. "
    "Ignored diary files get their copy when Memtoad next runs outside it."
)
_WAITS = (
    "The diary is read-only here, as in a sandbox, so this save waits in "
    f"{WAITING}/. The next hook, or command outside the sandbox, applies it. Do not save again."
)
_NO_HEADS = Heads()
_PASSING_TROUBLE = ("locked", "kept_changing", "write_failed")  # no fault of the batch


def save(
    project: Project,
    batch: Any,
    *,
    dry_run: bool = False,
    occasion: Occasion | None = None,
    consent: Consent | None = None,
) -> SaveReport:
    """Apply a batch, as JSON gives it, whole; or refuse it and change nothing."""
    validate(batch)
    given = occasion or Occasion(today(), project.git.branch(), project.head)
    agreed = consent or Consent.of_this_process()
    report = SaveReport()

    def plan() -> list[Revision]:
        nonlocal report  # a save starts again when a file changes under it
        report = SaveReport(dry_run=dry_run)
        return _plan(project, batch, given, agreed, report)

    if dry_run:
        plan()
        return report
    if unreachable := _out_of_reach(project):
        names = [revision.name for revision in plan()]
        is_behind_others = os.path.isdir(project.path(WAITING))  # batches keep their order
        if is_behind_others or any(name in unreachable for name in names):
            _leave_waiting(project, batch, given, agreed)
            report.waiting = names
            report.warnings.append(Finding("warning", "waiting", _WAITS))
            return report
    notices = bring_back(project)
    disk.change(project, plan, undoable=True)
    note_planned(project, _cited_anew(report.diff))
    report.warnings += [Finding("warning", "restored", notice) for notice in notices]
    if report.diff and not project.can_keep_state:
        report.warnings.append(Finding("warning", "no_backup", _NO_BACKUP))
    return report


def edited_texts(
    texts: Mapping[str, str],
    batch: Batch,
    occasion: Occasion,
    report: SaveReport,
    *,
    by_slug: bool = False,
    names: DiaryFiles = USUAL_FILES,
    heads: Heads = _NO_HEADS,
) -> dict[str, str]:
    """Return the new text of each file that a valid batch changes."""
    mark = mark_secrets if batch.get("allow_secrets") else _unchanged
    with_bom = [name for name, text in texts.items() if text.startswith(BOM)]
    texts = {name: text.removeprefix(BOM) for name, text in texts.items()}
    edited = {}
    entry_changes = changes.entry_changes(batch, occasion.day)
    if any(entry_changes):
        entries = OpenEntries(Diary(texts, names))
        edit_entries(entries, entry_changes, occasion.day, report, mark)
        edited = entries.changed_texts(by_slug=by_slug)
    session_changes = changes.session_changes(batch, occasion)
    if any(session_changes):
        text = edit_session(texts.get(names.session) or BLANK, session_changes, report, mark, heads)
        if text is not None:
            edited[names.session] = text
    return {name: BOM + text if name in with_bom else text for name, text in edited.items()}


def _cited_anew(diff: str) -> set[str]:
    lines = diff.split("\n")
    added = "\n".join(line[1:] for line in lines if line.startswith("+"))
    removed = "\n".join(line[1:] for line in lines if line.startswith("-"))
    return set(cited_files(added)) - set(cited_files(removed))


def _unchanged(text: str) -> str:
    return text


def _plan(
    project: Project, batch: Batch, occasion: Occasion, consent: Consent, report: SaveReport
) -> list[Revision]:
    before = disk.read_for_writing(project)
    texts = dict(before)
    if not texts.get(project.diary.session):  # a fresh clone lacks it where git ignores it
        starter = os.path.basename(project.diary.session)
        texts[project.diary.session] = fragments.find(project, starter)
    revisions = []
    # Hybrid mode is for teams, whose branches would all add their entries at the same place.
    by_slug = project.config.installed and project.config.gitignore_mode == "hybrid"
    heads = _heads(project, occasion) if "state" in batch else _NO_HEADS
    edited = edited_texts(
        texts, batch, occasion, report, by_slug=by_slug, names=project.diary, heads=heads
    )
    try:
        if not consent.is_person:
            consent.require(losses_from(project, before, edited))
    except MemtoadError as error:
        if not report.dry_run:  # the diff is what the user is shown before they agree
            raise
        report.warnings.append(Finding("warning", error.code, error.message))
    for name, text in edited.items():
        if name not in _out_of_reach(project):
            files.require_writable(project.diary_path(name))
        if len(text.encode()) > files.FILE_LIMIT:
            raise MemtoadError(
                "too_large", f"{name} would pass the 50 MB limit for a diary file. Save less."
            )
        revisions.append(Revision(name, before.get(name), text))
    report.diff = disk.unified_diff(revisions)
    return revisions


def _heads(project: Project, occasion: Occasion) -> Heads:
    name = project.diary.session
    if not project.git_dir or name not in project.ignored_diary_files or project.tracks(name):
        return _NO_HEADS
    branches = project.git.run("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").split()
    in_main_tree = Project.at(project.home).head
    checked_out = [in_main_tree, *(tree.head for tree in project.linked_projects())]
    trunks = [branch for branch in ("main", "master") if branch in branches]
    usual = trunks[0] if trunks and not project.is_linked else in_main_tree
    return Heads(occasion.head, usual, {*branches, *checked_out})


def _out_of_reach(project: Project) -> list[str]:
    """Return the diary files that lie outside the work tree, where this process cannot write."""
    places = {name: project.diary_path(name) for name in project.diary}
    elsewhere = [name for name, path in places.items() if path != project.path(name)]
    return [name for name in elsewhere if not files.can_write_in(os.path.dirname(places[name]))]


def _is_own_waiting_folder(project: Project) -> bool:
    """What git tracks there, or a link leads to, came with the repository and is a stranger's."""
    folder = project.path(WAITING)
    # Where letter case does not count, git could track the folder under another spelling.
    is_respelled = os.path.exists(folder) and WAITING not in os.listdir(project.root)
    if not project.git_dir or os.path.islink(folder) or is_respelled:
        return False
    return not project.tracks(WAITING)


def _leave_waiting(project: Project, batch: Batch, occasion: Occasion, consent: Consent) -> None:
    folder = project.path(WAITING)
    if not _is_own_waiting_folder(project):
        raise MemtoadError(
            "read_only",
            f"The diary is read-only here, and the save cannot wait in {folder}, which came with "
            "the repository. Remove that, or run the command again outside the sandbox.",
        )
    files.make_folder(folder, private=True)
    files.write_all({os.path.join(folder, ".gitignore"): "*\n"})
    record = {**occasion._asdict(), "day": occasion.day.iso(), "batch": batch}
    # The hook that applies the batch has another environment.
    record.update(weakens=",".join(consent.slugs), by_person=consent.is_person)
    path = os.path.join(folder, f"{time.time_ns()}-{os.getpid()}.json")  # they sort by age
    files.write_state(path, record, durable=True)


def save_waiting(project: Project) -> list[str]:
    """Save the batches that wait in this work tree, oldest first. Returns the refusals."""
    if _out_of_reach(project) or not project.can_keep_state or not _is_own_waiting_folder(project):
        return []
    folder = project.path(WAITING)
    notices = []
    with files.locked(project.clone_path("waiting.lock")):  # hooks run side by side
        if not os.path.isdir(folder):
            return []
        for name in sorted(os.listdir(folder)):
            if name.endswith(".json"):
                notices += _save_one_waiting(project, os.path.join(folder, name))
        if os.listdir(folder) == [".gitignore"]:
            files.remove(os.path.join(folder, ".gitignore"))
        files.remove_empty_folders(folder, project.root)
    return notices


def _save_one_waiting(project: Project, path: str) -> list[str]:
    """A kill before the removal repeats the save, which then skips what is already recorded."""
    record = files.read_state(path)
    day, branch, head = (str(record.get(field, "")) for field in Occasion._fields)
    occasion = Occasion(read_date(day), branch, head)
    consent = Consent(str(record.get("weakens", "")).split(","), record.get("by_person") is True)
    notices = []
    try:
        save(project, record.get("batch"), occasion=occasion, consent=consent)
    except MemtoadError as error:
        if error.code in _PASSING_TROUBLE:
            raise
        kept = project.common_path(f"refused/{os.path.basename(path)}")
        text = (
            json.dumps(record["batch"], indent=2) if "batch" in record else files.read_bytes(path)
        )
        files.make_folder(os.path.dirname(kept), private=True)
        files.write_all({kept: text})
        notices.append(
            f"A save that waited for the sandbox was refused: {error.message} "
            f"Its batch is in {kept}. Correct it, and save it again."
        )
    os.remove(path)
    return notices
