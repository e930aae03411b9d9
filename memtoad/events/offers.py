"""Entries for a prompt, a file or a command, and the guards on an edit. All need the index."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable

from memtoad.counts import count_entries
from memtoad.diary import access
from memtoad.events import entry_news, project_of
from memtoad.hosts.messages import SILENCE, Event, FileUse, Reply
from memtoad.project import DiaryFiles, Project, find_project
from memtoad.recall import unprompted
from memtoad.recall.advertised import command_for
from memtoad.recall.excerpts import described, hinted, stale_line
from memtoad.recall.index import Index, with_index
from memtoad.recall.index.schema import Name
from memtoad.recall.unprompted import Found, Offer
from memtoad.session_facts import SessionFacts
from memtoad.shell.operands import files_used
from memtoad.text.printing import printable

# Hosts take 10,000 bytes or characters from a hook, and other news may be joined to this reply.
_REPLY_BYTES = 8500
_NAMES_BYTES = 2000  # of those, what entries in full must leave for names
_NAME_LENGTH = 300  # more than any slug that `save` accepts, with its hint
_SUBJECT_LENGTH = 200  # the end of a very long path is the part that identifies it


def prompt(event: Event) -> Reply:
    project = project_of(event)
    if project is None:
        return SILENCE
    news = entry_news(event, project)
    if project.config.recall != "full" or not event.prompt.strip():
        return news
    mentioned = _names_within(project, [file.path for file in event.files])

    def look_up(index: Index) -> tuple[unprompted.Reading, Found]:
        return unprompted.read(index, event.prompt), unprompted.for_files(index, mentioned)

    reading, found = with_index(project, look_up)
    Expected(event).add([candidate.entry.slug for candidate in reading.candidates])
    found = Found(unprompted.for_prompt(reading) + found.offers, found.names)
    return _with_entries(news, event, project, found, "this request", mentioned)


def before_file(event: Event) -> Reply:
    own = project_of(event)
    if own is None:
        return SILENCE
    reply = SILENCE
    projects = {}
    uses: dict[str, dict[str, FileUse]] = {}  # by the project's root, and then the path in it
    for file in event.files:
        project = _project_holding(file.path, own)
        path = project.relative(file.path)
        if path and path in project.diary.of_entries and file.action != "read":
            from memtoad.events.weakening import ask_about_edit  # it loads the diary's parsers

            reply = reply.joined(ask_about_edit(project, file, path))
        if not path or path in project.diary:
            continue
        if file.action != "read":
            reply = reply.joined(_judge(event, project, file, path))
        if project.config.recall == "full":
            projects[project.root] = project
            uses.setdefault(project.root, {})[path] = file
    if reply.denial:  # a patch is refused as a whole, so its entries wait for the next try
        return reply
    for root, project in projects.items():
        reply = _offer_for_files(reply, event, project, uses[root])
    return reply


def _judge(event: Event, project: Project, file: FileUse, path: str) -> Reply:
    """Return the guards' verdict on an edit."""
    guarding = with_index(project, lambda index: unprompted.guarding(index, path))
    if not guarding:
        return SILENCE
    # Few edits meet a guard, and this takes a fifth of an interpreter start.
    from memtoad.guards.lines import judge_edit

    return judge_edit(project, event.facts, file, path, guarding)


def _project_holding(path: str, own: Project) -> Project:
    """Return the session's project, as seen from the work tree in which a file lies."""
    holder = find_project(os.path.dirname(path))
    if holder and holder.root != own.root and holder.is_same_clone(own):
        access.prepare(holder)
        return holder
    return own


def _offer_for_files(
    reply: Reply, event: Event, project: Project, uses: dict[str, FileUse]
) -> Reply:
    paths = list(uses)

    def look_up(index: Index) -> Found:
        offers, names = unprompted.for_files(index, paths)
        for file in uses.values():
            if file.action != "read":
                offers += unprompted.for_work(
                    index, file.written(), Expected(event), file.replaced()
                )
        return Found(offers, names)

    found = with_index(project, look_up)
    return _with_entries(reply, event, project, found, ", ".join(paths), paths)


def offer_for_command(reply: Reply, event: Event, project: Project) -> Reply:
    """Add to a reply the entries that a command calls for."""
    paths = _names_within(project, files_used(event.command, event.cwd, event.launch_folder))

    def look_up(index: Index) -> Found:
        found = unprompted.for_files(index, paths)
        if _quotes_diary(project.diary, event, paths):
            return found
        offers = unprompted.for_output(index, event.output) + found.offers
        offers += unprompted.for_work(index, event.command, Expected(event))
        if event.failed:
            offers += unprompted.for_work(index, event.output, Expected(event))
        return Found(offers, found.names)

    return _with_entries(reply, event, project, with_index(project, look_up), "this command", paths)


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
        self._record = event.facts

    def __contains__(self, slug: object) -> bool:
        return f"expected {slug}" in self._record

    def add(self, slugs: list[str]) -> None:
        """Remember these until the context is cleared."""
        self._record.add_new([f"expected {slug}" for slug in slugs])


def _names_within(project: Project, paths: Iterable[str]) -> list[str]:
    """Return the project's names for those absolute paths that lie in it."""
    return list(filter(None, map(project.relative, paths)))


def _with_entries(
    reply: Reply, event: Event, project: Project, found: Found, subject: str, paths: list[str]
) -> Reply:
    """Add what this context has not seen. An entry that was only named may still come whole."""
    shown = event.facts
    offers = [offer for offer in found.offers if offer.entry.slug not in shown]
    if not offers and not shown.unnamed([name.slug for name in found.names]):
        return reply
    subject = subject[-_SUBJECT_LENGTH:]
    command = command_for(project)
    room = _REPLY_BYTES - _size(reply.context)

    # Each list is fitted to the room that is left, less what the names need.
    clear = {offer.entry.slug: offer for offer in offers if offer.is_clear}
    heading = f"Project memory that bears on {subject} (`{command} show SLUG` has more):"
    lines = _listed(project, shown, heading, clear, room - _NAMES_BYTES)
    room -= sum(map(_size, lines))

    moderate = {}
    for offer in offers:
        if offer.entry.slug not in clear and f"hinted {offer.entry.slug}" not in shown:
            moderate[f"hinted {offer.entry.slug}"] = offer
    heading = f"Project memory that may bear on {subject} (if so, `{command} show SLUG`):"
    hints = _listed(project, shown, heading, moderate, room - _NAMES_BYTES)
    room -= sum(map(_size, hints))

    heading = (
        f"More project memory that bears on {subject}. Before you go on, open any whose name "
        f"fits your task, with `{command} show NAME NAME ...`:"
    )
    is_one_file = len(paths) == 1 and len(paths[0]) <= _SUBJECT_LENGTH
    path = shlex.quote(paths[0]) if is_one_file else "FILE"
    rest = f"more come with the next use, or with `{command} list --names --path {path}`."
    room -= _size(heading) + _size(f"{len(found.names)} {rest}")
    names, left_out = _named(shown, found.names, room)
    if left_out:
        names.append(f"{left_out} {rest}")
    if names:
        names.insert(0, heading)
    return reply.joined(Reply(context="\n".join(lines + hints + names)))


def _listed(
    project: Project, shown: SessionFacts, heading: str, offers: dict[str, Offer], room: int
) -> list[str]:
    """Return a heading and an item for each offer that fits, and record their keys as shown."""
    if not offers:
        return []
    entries = [offer.entry for offer in offers.values()]
    marks = with_index(project, lambda index: index.marks(entries))
    room -= _size(heading)
    items = {}
    for key, (entry, weights, is_clear) in offers.items():
        item = described(entry, weights) if is_clear else hinted(entry)
        item += stale_line(entry, marks)
        if _size(item) <= room:
            items[key] = item
            room -= _size(item)
    new = shown.add_new(list(items))  # a parallel hook may have been quicker
    if not new:
        return []
    count_entries(project, "offered", [offers[key].entry.slug for key in new])
    return [heading, *(items[key] for key in new)]


def _named(shown: SessionFacts, names: list[Name], room: int) -> tuple[list[str], int]:
    """Return and record the new names that fit, and count those that do not."""
    labels = {name.slug: name.label[:_NAME_LENGTH] for name in names}
    unnamed = shown.unnamed(list(labels))
    fitting = []
    for slug in unnamed:
        room -= _size(labels[slug])
        if room < 0:
            break
        fitting.append(slug)
    return [labels[slug] for slug in shown.add_names(fitting)], len(unnamed) - len(fitting)


def _size(line: str) -> int:
    """Count the bytes of a line and its ending. No text has more UTF-16 units than that."""
    return len(printable(line).encode("utf-8", "replace")) + 1
