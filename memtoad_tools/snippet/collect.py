"""Choosing what belongs in a summary."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad.text import markdown
from memtoad_tools.cross_project.registry import other_projects
from memtoad_tools.snippet.dating import UNCOMMITTED, FileDates, When
from memtoad_tools.snippet.period import Period

if TYPE_CHECKING:  # GitPython cannot be imported on a machine without git
    from memtoad_tools.snippet.history import DiaryHistory

_Written = TypeVar("_Written", Note, Entry)


@dataclass
class Work:
    """What one diary holds for the period, oldest first. The open items are today's."""

    project: str
    open_items: list[str]
    notes: list[tuple[When, Note]] = field(default_factory=list)
    entries: list[tuple[When, Entry]] = field(default_factory=list)


@dataclass
class WorkSummary:
    """The work of one or more projects, and what could not be worked out."""

    period: Period
    branch: str = ""
    names_projects: bool = False
    works: list[Work] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def summarise(project: Project, period: Period, branch: str = "") -> WorkSummary:
    """Summarise one project."""
    work, warnings = _collect(Path(project.root).name, project, period, branch)
    return WorkSummary(period, branch, works=[work], warnings=warnings)


def summarise_all(current: Project | None, period: Period, branch: str = "") -> WorkSummary:
    """Summarise this project and the registered ones. An unreadable diary is only a warning."""
    projects, warnings = other_projects(current)
    if current:
        projects = [(Path(current.root).name, current), *projects]
    if not projects and not warnings:
        raise MemtoadError(
            "no_diary",
            "There is no diary here, and none is registered. Run `memtoad projects add FOLDER`.",
        )
    summary = WorkSummary(period, branch, names_projects=True, warnings=list(warnings))
    for name, project in projects:
        try:
            work, warnings = _collect(name, project, period, branch)
            summary.works.append(work)
        except MemtoadError as error:
            warnings = [error.message]
        summary.warnings += [f"{name}: {warning}" for warning in warnings]
    return summary


def _collect(name: str, project: Project, period: Period, branch: str) -> tuple[Work, list[str]]:
    diary = Diary.read(project)
    warnings = []
    for file, text in diary.texts.items():
        if markdown.conflict_lines(text):
            warnings.append(
                f"{file} has merge conflict markers, so both sides are read. Run `memtoad merge`."
            )
    with _history(project, branch, warnings) as history:
        notes = diary.session.notes
        if history and not history.is_checked_out:
            diary = _as_committed(diary, history)
            # The work tree's notes still count, since each of them names its own branch.
            notes = _without_repeats(notes, diary.session.notes)
        if branch:
            notes = [note for note in notes if note.branch == branch]
        dates = {file: FileDates(project, file, history) for file in project.diary}
        work = Work(
            name,
            diary.session.open_items,
            notes=[(dates[project.diary.session].of_note(note), note) for note in notes],
            entries=[(dates[entry.file].of_entry(entry), entry) for entry in diary.entries],
        )
        if branch:
            work = _on_branch(work, period, branch, history, warnings)
    return _in_period(work, period, warnings), warnings


def _as_committed(diary: Diary, history: "DiaryHistory") -> Diary:
    """Return the branch's diary. A file that git does not hold is the same on every branch."""
    texts = dict(diary.texts)
    for file in diary.names:
        committed = history.committed_text(file)
        if committed is not None:
            texts[file] = committed
    return Diary(texts, diary.names)


def _without_repeats(notes: list[Note], more: list[Note]) -> list[Note]:
    known = {(note.day, note.text) for note in notes}
    return notes + [note for note in more if (note.day, note.text) not in known]


@contextmanager
def _history(project: Project, branch: str, warnings: list[str]) -> Iterator["DiaryHistory | None"]:
    """Open the diary's history. Without git the notes are still worth summarising."""
    advice = "so entries are dated by their headings alone."
    try:
        import git  # refuses to load when it finds no git program

        from memtoad_tools.snippet.history import DiaryHistory
    except ImportError:
        warnings.append(f"Cannot run git, {advice} Install git to get their days.")
        yield None
        return
    try:
        history = DiaryHistory.open(project, branch)
    except git.GitError:
        warnings.append(f"{project.root} is not in a git repository that can be read, {advice}")
        yield None
        return
    try:
        with closing(history):
            yield history
    except git.GitError:
        raise MemtoadError(
            "git_failed", f"Cannot read the history of {project.root}. Check it with `git fsck`."
        ) from None


def _on_branch(
    work: Work, period: Period, branch: str, history: "DiaryHistory | None", warnings: list[str]
) -> Work:
    commits = history.branch_commits() if history else set()
    if history and history.current_branch == branch:
        commits.add(UNCOMMITTED)
    lost = [when for when, _ in work.entries if not when.commit and when.overlaps(period)]
    if history and not history.knows_branch:
        warnings.append(f"Git has no branch {branch!r}, so only notes that name it are shown.")
    elif lost:
        warnings.append(f"Left out {_items(len(lost))} with no git history to tell the branch.")
    entries = [(when, entry) for when, entry in work.entries if when.commit in commits]
    return replace(work, entries=entries)


def _in_period(work: Work, period: Period, warnings: list[str]) -> Work:
    everything = [when for when, _ in work.notes] + [when for when, _ in work.entries]
    possible = [when for when in everything if when.overlaps(period)]
    if doubtful := [when for when in possible if not when.belongs_to(period)]:
        warnings.append(_left_out(doubtful))
    return replace(
        work, notes=_oldest_first(work.notes, period), entries=_oldest_first(work.entries, period)
    )


def _oldest_first(
    dated: list[tuple[When, _Written]], period: Period
) -> list[tuple[When, _Written]]:
    # The files are newest first, so reversing them orders what happened on one day.
    within = [(when, written) for when, written in reversed(dated) if when.belongs_to(period)]
    return sorted(within, key=lambda pair: pair[0].latest)


def _left_out(doubtful: list[When]) -> str:
    warning = (
        f"Left out {_items(len(doubtful))} that may belong to this period: neither the diary "
        "nor git gives the day."
    )
    if last_days := [when.latest for when in doubtful if when.earliest]:
        warning += f" A range that ends on {max(last_days).iso()} shows the dated ones."
    return warning


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count} items"
