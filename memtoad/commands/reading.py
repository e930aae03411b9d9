"""`list`, `show` and `status`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections import Counter

from memtoad.commands import Result
from memtoad.commands.recalling import filter_of, filter_options
from memtoad.diary import dates, markdown
from memtoad.diary.session import is_starter
from memtoad.diary.store import Diary
from memtoad.project import DIARY_FILES, current_project
from memtoad.recall.brief import age

SMALL_DIARY_BYTES = 24_000
_SETTINGS = ("gitignore_mode", "commit_gate", "recall")


def list_entries_options(parser: ArgumentParser) -> None:
    filter_options(parser)


def list_entries(args: Namespace) -> Result:
    project = current_project()
    wanted = filter_of(args, project)
    entries = [
        entry
        for entry in Diary.read(project).entries
        if wanted.admits(entry.kind, entry.tags, entry.applies_to, entry.paths if args.path else [])
    ]
    lines = []
    for entry in entries:
        label = "" if entry.status == "active" else f" [{entry.status}]"
        lines.append(
            f"{entry.kind:8}  {entry.slug}{label}: {markdown.one_line(entry.statement, 80)}"
        )
    return Result([entry.summary() for entry in entries], "\n".join(lines) or "No entries.")


def show_options(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the entry; an old slug works too")


def show(args: Namespace) -> Result:
    return shown(Diary.read(current_project()), args.slug)


def shown(diary: Diary, slug: str) -> Result:
    """Return an entry with its references in both directions."""
    entry = diary.get(slug)
    current = diary.current(entry)
    links = {
        "references": [other.slug for other in diary.cited_by(entry)],
        "referenced_by": [other.slug for other in diary.citing.get(entry.key, ())],
    }
    lines = [entry.text, "", f"{entry.file}:{entry.line} ({entry.kind}, {entry.status})"]
    if slug.casefold() in map(str.casefold, entry.supersedes):
        lines.insert(0, f"{slug} was superseded by this entry.\n")
    if current is not entry:
        lines.append(f"Superseded. The latest entry is {current.slug}: {current.statement}")
    if entry.digest:
        lines.append("This is a digest. Its full text lives elsewhere, in diary/memstore/.")
    titles = {"references": "Refers to", "referenced_by": "Referred to by"}
    lines += [f"{titles[name]}: {', '.join(slugs)}" for name, slugs in links.items() if slugs]
    data = {**entry.summary(), "text": entry.text, "current": current.slug, **links}
    return Result(data, "\n".join(lines))


def status(args: Namespace) -> Result:
    project = current_project()
    diary, config = Diary.read(project), project.config
    session = diary.session
    kinds = Counter(entry.kind for entry in diary.entries)
    history = sum(entry.status != "active" for entry in diary.entries)
    size = sum(os.path.getsize(project.path(name)) for name in diary.texts)
    problems = {
        "unfilled": [name for name, text in diary.texts.items() if is_starter(text)],
        "missing": [name for name in DIARY_FILES if name not in diary.texts],
        "conflicted": [name for name, text in diary.texts.items() if markdown.conflict_lines(text)],
    }
    data = {
        "root": project.root,
        "installed": config.installed,
        **{name: getattr(config, name) for name in _SETTINGS},
        "last_updated": dates.iso(session.updated) or None,
        "state": session.state,
        "open_items": session.open_items,
        "notes": len(session.notes),
        "decisions": kinds["decision"],
        "lessons": kinds["lesson"],
        "history": history,
        "bytes": size,
        "small": size <= SMALL_DIARY_BYTES,
        **problems,
    }
    advice = "small enough to read whole" if data["small"] else "large, so use `brief` and `search`"
    setup = "Settings: " + ", ".join(f"{name}={data[name]}" for name in _SETTINGS)
    titles = {
        "unfilled": "Nothing recorded yet in",
        "missing": "Not in this clone",
        "conflicted": "Conflict markers in",
    }
    lines = [
        f"Decisions: {kinds['decision']}. Lessons: {kinds['lesson']}. Of these, superseded or "
        f"retired: {history}. Notes: {len(session.notes)}.",
        f"At {size // 1000 + 1} KB the diary is {advice}.",
        setup if config.installed else "Memtoad is not set up here; `doctor` says how.",
        *(f"{titles[name]}: {', '.join(names)}" for name, names in problems.items() if names),
        f"\nState ({age(session.updated)}): {session.state or 'none yet'}",
        "\nOpen items:" if session.open_items else "\nNo open items.",
        *(f"{n}. {markdown.one_line(item)}" for n, item in enumerate(session.open_items, 1)),
    ]
    return Result(data, "\n".join(lines))
