"""Reading both ends of a range from git. The diary in the work tree is never read."""

from typing import NamedTuple

from memtoad.diary import committed
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.gate.check.commits import Range, resolve_range
from memtoad.gate.check.review import Waiver, review_range
from memtoad.gate.check.what_runs import RunChange, changes_to_what_runs
from memtoad.gate.ignored_diary import ignored_files
from memtoad.guards.guard import Budget
from memtoad.project import ENGINE, Project
from memtoad_tools.diff.applicable import Applicable, applicable_entries
from memtoad_tools.diff.entries import EntryDiff, compare


class RangeDiff(NamedTuple):
    """What a range does to the diary. `notes` say what could not be compared."""

    span: Range
    entries: EntryDiff
    applicable: list[Applicable]
    notes: list[str]
    runs_changed: list[RunChange]
    waivers: list[Waiver]


def diff_range(project: Project, revisions: str) -> RangeDiff:
    """Compare the range's end with its merge base, as a pull request does."""
    if not project.git_dir:
        raise MemtoadError("no_git", "There are no commits outside git. Run this in a clone.")
    span = resolve_range(project.git, revisions)
    review = review_range(project, span, Budget())
    after = _whole(review.after, span.end)
    before = _whole(review.before, span.base)
    changes = project.git.changes("diff-tree", "-r", span.base, span.end, "--")
    files = [
        path for path in changes if not path.startswith((*before.names, *after.names, f"{ENGINE}/"))
    ]
    applicable = applicable_entries(after.entries, files)
    notes = _notes(project, span, before, after)
    notes += [guard.complaint() for guard in review.guards if guard.problem]
    entries = compare(before, after, review.losses)
    runs_changed = changes_to_what_runs(project, span)
    return RangeDiff(span, entries, applicable, notes, runs_changed, review.waivers)


def _whole(reading: committed.Reading, commit: str) -> Diary:
    for fault in reading.faults:
        if (
            fault.file in reading.diary.names.of_entries
        ):  # its entries would seem to be added or deleted
            message = f"Cannot read {fault.file} in commit {commit[:10]}: {fault.message}"
            raise MemtoadError(fault.code, message)
    return reading.diary


def _notes(project: Project, span: Range, before: Diary, after: Diary) -> list[str]:
    absent = [name for name in after.names.of_entries if name not in after.texts]
    notes = []
    for name in ignored_files(project, absent):
        notes.append(f"{name} is ignored by git or lies behind a link, so it was not read.")
    if not (notes or before.texts or after.texts):
        notes.append("This folder has no committed diary at either end of the range.")
    if span.base == span.end:
        notes.append("The range has no commits. Its older end comes first, as in `main..HEAD`.")
    return notes
