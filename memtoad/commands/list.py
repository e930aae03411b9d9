"""`list`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, positive
from memtoad.commands._filtering import filter_of, filter_options
from memtoad.diary.model import Entry
from memtoad.diary.slugs import label
from memtoad.diary.store import Diary
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.errors import MemtoadError
from memtoad.project import current_project
from memtoad.text.lines import counted, one_line

_STATEMENT_LENGTH = 80  # enough to recognise an entry by; `show` has the rest
_DETAIL_LENGTH = 300  # most statements are shorter
_PAGE_LENGTH = 25_000  # Claude Code cuts a command's output at 30,000 characters


def add_options(parser: ArgumentParser) -> None:
    filter_options(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--names", action="store_true", help="print only the active entries' names")
    form.add_argument(
        "--details",
        type=positive,
        nargs="?",
        const=1,
        metavar="PAGE",
        help="print the active entries with their dates and short fields, a page at a time",
    )


def run(args: Namespace) -> Result:
    project = current_project()
    wanted = filter_of(args, project)
    entries = [entry for entry in Diary.read(project).entries if wanted.admits(entry)]
    if args.details:
        return _page([entry for entry in entries if entry.is_active], args.details)
    if args.names:
        entries = [entry for entry in entries if entry.is_active]
        lines = [label(entry) for entry in entries]
    else:
        lines = [_summary(entry) for entry in entries]
    nothing = "No entry matches." if args.kind or args.tag or args.path else "No entries."
    return Result([entry.published() for entry in entries], "\n".join(lines) or nothing)


def _summary(entry: Entry) -> str:
    status = "" if entry.is_active else f" [{entry.status}]"
    statement = one_line(entry.statement, _STATEMENT_LENGTH)
    return f"{entry.kind:8}  {entry.heading_name}{status}: {statement}"


def _page(entries: list[Entry], number: int) -> Result:
    pages: list[list[Entry]] = [[]]
    length = 0
    for entry in entries:
        needed = len(_details(entry)) + 1
        if length + needed > _PAGE_LENGTH:
            pages.append([])
            length = 0
        pages[-1].append(entry)
        length += needed
    if number > len(pages):
        raise MemtoadError("not_found", f"There is no page {number}. The last is {len(pages)}.")
    page = pages[number - 1]
    lines = [_details(entry) for entry in page]
    without_when = [entry for entry in entries if not entry.when]
    active = counted(len(entries), "active entry")
    lines.append(f"{active} in all, {len(without_when)} without a When line.")
    if number < len(pages):
        lines.append(f"This is page {number} of {len(pages)}. Go on with --details {number + 1}.")
    return Result([entry.published() for entry in page], "\n".join(lines))


def _details(entry: Entry) -> str:
    about = [entry.kind, entry.date or "undated"]
    if entry.digest:
        about.append("digest, which cannot be changed")
    lines = [f"{entry.heading_name} ({', '.join(about)})", entry.statement]
    for field in SHORT_FIELDS:
        if written := field.written(getattr(entry, field.name)):
            lines.append(f"{field.label}: {written}")
    return "\n  ".join(one_line(line, _DETAIL_LENGTH) for line in lines)
