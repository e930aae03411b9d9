"""`show`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.counts import count_entries
from memtoad.diary.stale import stale_marks
from memtoad.diary.stale.gone import caution
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.project import Project, current_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "slugs",
        nargs="+",
        metavar="SLUG",
        help="an old slug works too; for several, the JSON is a list",
    )


def run(args: Namespace) -> Result:
    project = current_project()
    diary = Diary.read(project)
    if len(args.slugs) == 1:
        return shown(project, diary, args.slugs[0])
    return _several(project, diary, args.slugs)


def _several(project: Project, diary: Diary, slugs: list[str]) -> Result:
    """An unknown slug is reported in its place, so that a typo does not cost the other entries."""
    results = []
    misses = []
    for slug in slugs:
        try:
            results.append(shown(project, diary, slug))
        except MemtoadError as error:
            misses.append(error.message)
            data = {"slug": slug, "error": {"code": error.code, "message": error.message}}
            results.append(Result(data, error.message))
    if len(misses) == len(slugs):
        raise MemtoadError("not_found", " ".join(misses))
    texts = dict.fromkeys(result.text for result in results)  # one that is named twice prints once
    return Result([result.data for result in results], "\n\n".join(texts))


def shown(project: Project, diary: Diary, slug: str) -> Result:
    """Return an entry with its references in both directions."""
    entry = diary.get(slug)
    count_entries(project, "opened", [entry.slug])
    current = diary.current(entry)
    references = [other.slug for other in diary.cited_by(entry)]
    referenced_by = [other.slug for other in diary.citing.get(entry.key, ())]
    gone = stale_marks(project, [entry]).get(entry.key, [])
    lines = [entry.text, f"{entry.file}:{entry.line} ({entry.kind}, {entry.status})"]
    if slug.casefold() in map(str.casefold, entry.supersedes):
        lines.insert(0, f"{slug} was renamed to, or superseded by, this entry.\n")
    if current is not entry:
        lines.append(f"Superseded. The latest entry is {current.slug}: {current.statement}")
    if gone:
        lines.append(caution(gone))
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
        "stale": [one.published() for one in gone],
    }
    return Result(data, "\n".join(lines))
