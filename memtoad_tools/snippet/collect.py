"""Choosing what belongs in a summary."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from memtoad.diary.model import Entry, Note
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.project import DIARY_FILES, SESSION, Project
from memtoad.text import markdown
from memtoad_tools.snippet.dating import UNCOMMITTED, FileDates, When
from memtoad_tools.snippet.period import Period

if TYPE_CHECKING:
    from memtoad_tools.snippet.history import History


@dataclass
class Work:
    """What one diary holds for the period, oldest first. The open items are today's."""

    project: str
    open_items: list[str]
    notes: list[tuple[When, Note]] = field(default_factory=list)
    entries: list[tuple[When, Entry]] = field(default_factory=list)


@dataclass
class Summary:
    """The work of one or more projects, and what could not be worked out."""

    period: Period
    branch: str = ""
    names_projects: bool = False
    works: list[Work] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def summarise(project: Project, period: Period, branch: str = "") -> Summary:
    """Summarise one project."""
    work, warnings = _collect(Path(project.root).name, project, period, branch)
    return Summary(period, branch, works=[work], warnings=warnings)


def summarise_all(current: Project | None, period: Period, branch: str = "") -> Summary:
    """Summarise this project and the registered ones. An unreadable diary is only a warning."""
    from memtoad_tools.cross_project.registry import other_projects

    others, warnings = other_projects(current)
    here = [(Path(current.root).name, current)] if current else []
    if not (here or others or warnings):
        raise MemtoadError(
            "no_diary",
            "There is no diary here, and none is registered. Run `memtoad projects add FOLDER`.",
        )
    summary = Summary(period, branch, names_projects=True, warnings=list(warnings))
    for name, project in here + others:
        try:
            work, warnings = _collect(name, project, period, branch)
            summary.works.append(work)
        except MemtoadError as error:
            warnings = [error.message]
        summary.warnings += [f"{name}: {warning}" for warning in warnings]
    return summary


def _collect(name: str, project: Project, period: Period, branch: str) -> tuple[Work, list[str]]:
    diary = Diary.read(project)
    warnings = [
        f"{file} has merge conflict markers, so both sides are read. Run `memtoad merge`."
        for file, text in diary.texts.items()
        if markdown.conflict_lines(text)
    ]
    with _history(project, branch, warnings) as history:
        notes = diary.session.notes
        if history and not history.is_checked_out:
            committed = {file: history.committed_text(file) for file in DIARY_FILES}
            diary = Diary({**diary.texts, **{f: t for f, t in committed.items() if t is not None}})
            known = {(note.day, note.text) for note in notes}
            notes = notes + [n for n in diary.session.notes if (n.day, n.text) not in known]
        dated = {file: FileDates(project, file, history) for file in DIARY_FILES}
        work = Work(
            name,
            diary.session.open_items,
            [(dated[SESSION].of_note(n), n) for n in notes if branch in ("", n.branch)],
            [(dated[entry.file].of_entry(entry), entry) for entry in diary.entries],
        )
        if branch:
            work = _on_branch(work, period, branch, history, warnings)
    return _in_period(work, period, warnings), warnings


@contextmanager
def _history(project: Project, branch: str, warnings: list[str]) -> Iterator["History | None"]:
    """Open the diary's history. Without git the notes are still worth summarising."""
    advice = "so entries are dated by their headings alone."
    try:
        import git  # refuses to load when it finds no git program

        from memtoad_tools.snippet.history import History
    except ImportError:
        warnings.append(f"Cannot run git, {advice} Install git to get their days.")
        yield None
        return
    try:
        history = History(project, branch)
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
    work: Work, period: Period, branch: str, history: "History | None", warnings: list[str]
) -> Work:
    commits = history.branch_commits() if history else set()
    if history and history.current_branch == branch:
        commits.add(UNCOMMITTED)
    if history and not history.knows_branch:
        warnings.append(f"Git has no branch {branch!r}, so only notes that name it are shown.")
    elif lost := sum(not when.commit and _overlaps(when, period) for when, _ in work.entries):
        warnings.append(f"Left out {_items(lost)} with no git history to tell the branch.")
    return replace(work, entries=[pair for pair in work.entries if pair[0].commit in commits])


def _in_period(work: Work, period: Period, warnings: list[str]) -> Work:
    """Something without a day goes under its last possible day, not under every one."""

    def belongs(when: When) -> bool:
        return bool(when.earliest) and when.latest in period

    everything = [when for when, _ in work.notes] + [when for when, _ in work.entries]
    if doubtful := [w for w in everything if _overlaps(w, period) and not belongs(w)]:
        last = max((when.latest for when in doubtful if when.earliest), default=0)
        advice = f" A range that ends on {last.iso()} shows the dated ones." if last else ""
        warnings.append(
            f"Left out {_items(len(doubtful))} that may belong to this period: neither the diary "
            f"nor git gives the day.{advice}"
        )
    # The files are newest first, so reversing them orders what happened on one day.
    notes = [pair for pair in reversed(work.notes) if belongs(pair[0])]
    entries = [pair for pair in reversed(work.entries) if belongs(pair[0])]
    return replace(
        work,
        notes=sorted(notes, key=lambda pair: pair[0].latest),
        entries=sorted(entries, key=lambda pair: pair[0].latest),
    )


def _overlaps(when: When, period: Period) -> bool:
    return when.earliest <= period.end and period.start <= when.latest


def _items(count: int) -> str:
    return f"{count} item{'s' * (count != 1)}"
