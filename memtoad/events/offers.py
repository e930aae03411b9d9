"""Entries for a prompt, a file or a command, and the guards on an edit. All need the index."""

from __future__ import annotations

import os
from collections.abc import Iterable

from memtoad.counts import count_entries
from memtoad.diary import access
from memtoad.diary.model import Entry
from memtoad.events import project_of
from memtoad.hosts.messages import SILENCE, Event, FileUse, Reply
from memtoad.project import DiaryFiles, Project, find_project
from memtoad.recall import unprompted
from memtoad.recall.advertised import command_for
from memtoad.recall.briefing.unnamed import unnamed_for_prompt
from memtoad.recall.excerpts import described, hinted, stale_line
from memtoad.recall.index import Index, with_index
from memtoad.recall.unprompted import Offer
from memtoad.session_facts import SessionFacts
from memtoad.shell.operands import files_used

_AT_ONCE = 5  # more would pass the host's cap; the rest come with the file's next use
_HINTS_AT_ONCE = 3
_SUBJECT_LENGTH = 200  # the end of a very long path is the part that identifies it


def prompt(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    if project.config.recall != "full" or not event.prompt.strip():
        return SILENCE
    mentioned = names_within(project, [file.path for file in event.files])

    def look_up(index: Index) -> tuple[unprompted.Reading, list[unprompted.Offer]]:
        return unprompted.read(index, event.prompt), unprompted.for_files(index, mentioned)

    reading, for_files = with_index(project, look_up)
    Expected(event).add(reading.likely())
    reply = offered(event, project, unprompted.for_prompt(reading) + for_files, "this request")
    # This comes last, so that it does not name what was just given.
    shown = SessionFacts(event.session, event.agent)
    unnamed = with_index(project, lambda index: unnamed_for_prompt(index, shown, reading))
    return Reply(context=f"{reply.context}\n{unnamed}".strip())


def before_file(event: Event) -> Reply:
    own = project_of(event)
    if own is None:
        return SILENCE
    verdict = SILENCE
    offers: list[unprompted.Offer] = []
    subjects = []
    source = own
    for file in event.files:
        project = _project_holding(file.path, own)
        path = project.relative(file.path)
        if not path or path in project.diary:
            continue
        judged, found = _examine(event, project, file, path)
        verdict = verdict.joined(judged)
        if found:
            offers += found
            subjects.append(path)
            source = project
    if verdict.denial:  # a patch is refused as a whole, so its entries wait for the next try
        return verdict
    return verdict.joined(offered(event, source, offers, ", ".join(subjects)))


def _examine(
    event: Event, project: Project, file: FileUse, path: str
) -> tuple[Reply, list[unprompted.Offer]]:
    """Return the guards' verdict on one file, and the entries that bear on it."""
    editing = file.action != "read"
    recalling = project.config.recall == "full"
    if not editing and not recalling:
        return SILENCE, []

    def look_up(index: Index) -> tuple[list[Entry], list[unprompted.Offer]]:
        guarding = unprompted.guarding(index, path) if editing else []
        offers = _file_offers(index, event, file, path) if recalling else []
        return guarding, offers

    guarding, offers = with_index(project, look_up)
    if not guarding:
        return SILENCE, offers
    # No read and few edits meet a guard, and this takes a fifth of an interpreter start.
    from memtoad.guards.lines import judge_edit

    shown = SessionFacts(event.session, event.agent)
    return judge_edit(project, shown, file, path, guarding), offers


def _project_holding(path: str, own: Project) -> Project:
    """Return the session's project, as seen from the work tree in which a file lies."""
    holder = find_project(os.path.dirname(path))
    if holder and holder.root != own.root and holder.is_same_clone(own):
        access.prepare(holder)
        return holder
    return own


def _file_offers(index: Index, event: Event, file: FileUse, path: str) -> list[unprompted.Offer]:
    offers = unprompted.for_files(index, [path])
    if file.action != "read":
        offers += unprompted.for_identifiers(index, file.written())
        offers += unprompted.for_work(index, file.written(), Expected(event), file.replaced())
    return offers


def offer_for_command(event: Event, project: Project) -> Reply:
    """Show the entries that the context has not seen."""
    paths = names_within(project, files_used(event.command, event.cwd, event.launch_folder))
    offers = with_index(project, lambda index: _command_offers(index, event, paths))
    return offered(event, project, offers, "this command")


def _command_offers(index: Index, event: Event, paths: list[str]) -> list[unprompted.Offer]:
    for_files = unprompted.for_files(index, paths)
    if _quotes_diary(index.project.diary, event, paths):
        return for_files
    expected = Expected(event)
    offers = unprompted.for_output(index, event.output) + for_files
    offers += unprompted.for_identifiers(index, event.command)
    offers += unprompted.for_work(index, event.command, expected)
    if event.failed:
        offers += unprompted.for_work(index, event.output, expected)
    return offers


def _quotes_diary(names: DiaryFiles, event: Event, paths: list[str]) -> bool:
    """Say whether the command opened the diary, or came upon it as `grep -r` and `git diff` do."""
    if f"{names.folder}/" in event.command or names.folder in event.command.split():
        return True
    for name in names:
        if name in paths or f"{name}:" in event.output or f"+++ b/{name}" in event.output:
            return True
    return False


class Expected:
    """The entries that a context's prompts pointed to. Nothing of a prompt itself is kept."""

    def __init__(self, event: Event) -> None:
        self._record = SessionFacts(event.session, event.agent)

    def __contains__(self, slug: object) -> bool:
        return f"expected {slug}" in self._record

    def add(self, slugs: list[str]) -> None:
        """Remember these until the context is cleared."""
        self._record.add_new([f"expected {slug}" for slug in slugs])


def names_within(project: Project, paths: Iterable[str]) -> list[str]:
    """Return the project's names for those absolute paths that lie in it."""
    return list(filter(None, map(project.relative, paths)))


def offered(event: Event, project: Project, offers: list[Offer], subject: str) -> Reply:
    """Show the entries that this context has not seen. One that had a line may still come whole."""
    shown = SessionFacts(event.session, event.agent)
    clear = {offer.entry.slug: offer for offer in offers if offer.is_clear}
    whole = [clear[slug] for slug in _claim(shown, clear, _AT_ONCE)]
    moderate = {}
    for offer in offers:
        if offer.entry.slug not in clear and offer.entry.slug not in shown:
            moderate[f"hinted {offer.entry.slug}"] = offer
    hints = [moderate[key] for key in _claim(shown, moderate, _HINTS_AT_ONCE)]
    if not whole and not hints:
        return SILENCE
    entries = [offer.entry for offer in whole + hints]
    count_entries(project, "offered", [entry.slug for entry in entries])

    subject = subject[-_SUBJECT_LENGTH:]
    show = f"`{command_for(project)} show SLUG`"
    marks = with_index(project, lambda index: index.marks(entries))
    lines = []
    if whole:
        lines.append(f"Project memory that bears on {subject} ({show} has more):")
        for offer in whole:
            lines.append(described(offer.entry, offer.weights) + stale_line(offer.entry, marks))
    if hints:
        lines.append(f"Project memory that may bear on {subject} (if so, read it with {show}):")
        lines += [hinted(offer.entry) + stale_line(offer.entry, marks) for offer in hints]
    return Reply(context="\n".join(lines))


def _claim(shown: SessionFacts, keys: Iterable[str], limit: int) -> list[str]:
    """Return the first keys that are new to the context, and record them."""
    unseen = [key for key in keys if key not in shown]
    return shown.add_new(unseen[:limit])
