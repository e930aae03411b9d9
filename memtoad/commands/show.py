"""`show`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.project import current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("slug", metavar="SLUG", help="the entry; an old slug works too")


def run(args: Namespace) -> Result:
    return shown(Diary.read(current_project()), args.slug)


def shown(diary: Diary, slug: str) -> Result:
    """Return an entry with its references in both directions."""
    entry = diary.get(slug)
    current = diary.current(entry)
    references = [other.slug for other in diary.cited_by(entry)]
    referenced_by = [other.slug for other in diary.citing.get(entry.key, ())]
    lines = [entry.text, "", f"{entry.file}:{entry.line} ({entry.kind}, {entry.status})"]
    if slug.casefold() in map(str.casefold, entry.supersedes):
        lines.insert(0, f"{slug} was superseded by this entry.\n")
    if current is not entry:
        lines.append(f"Superseded. The latest entry is {current.slug}: {current.statement}")
    if entry.digest:
        lines.append("This is a digest. Its full text lives elsewhere, in diary/memstore/.")
    if references:
        lines.append(f"Refers to: {', '.join(references)}")
    if referenced_by:
        lines.append(f"Referred to by: {', '.join(referenced_by)}")
    data = {
        **entry.published(),
        "text": entry.text,
        "current": current.slug,
        "references": references,
        "referenced_by": referenced_by,
    }
    return Result(data, "\n".join(lines))
