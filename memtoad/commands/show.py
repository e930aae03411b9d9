"""`show`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.counts import count_entries
from memtoad.diary.model import Entry
from memtoad.diary.stale.marks import Gone, caution, read_marks
from memtoad.diary.stale.paths import cited_paths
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
    return show(project, Diary.read(project), args.slugs)


def show(project: Project, diary: Diary, slugs: list[str]) -> Result:
    """Open entries. An unknown slug is reported in its place, so a typo does not cost the rest."""
    entries = {}
    misses = {}
    for slug in slugs:
        try:
            entries[slug] = diary.get(slug)
        except MemtoadError as error:
            misses[slug] = _missed(slug, error)
    if not entries:
        raise MemtoadError("not_found", " ".join(miss.text for miss in misses.values()))
    count_entries(project, "opened", [entry.slug for entry in entries.values()])
    cited = {entry.key: cited_paths(entry) for entry in entries.values()}
    marks = read_marks(project, entries.values(), cited)

    results = []
    for slug in slugs:
        if entry := entries.get(slug):
            results.append(_shown(diary, entry, slug, marks.get(entry.key, [])))
        else:
            results.append(misses[slug])
    if len(results) == 1:
        return results[0]
    texts = dict.fromkeys(result.text for result in results)  # one that is named twice prints once
    return Result([result.data for result in results], "\n\n".join(texts))


def _missed(slug: str, error: MemtoadError) -> Result:
    data = {"slug": slug, "error": {"code": error.code, "message": error.message}}
    return Result(data, error.message)


def _shown(diary: Diary, entry: Entry, slug: str, gone: list[Gone]) -> Result:
    """Return the entry that `slug` led to, with its references in both directions."""
    current = diary.current(entry)
    references = [other.slug for other in diary.cited_by(entry)]
    referenced_by = [other.slug for other in diary.citing.get(entry.key, ())]
    lines = [entry.text, f"{entry.file}:{entry.line} ({entry.kind}, {entry.status})"]
    if slug.casefold() in map(str.casefold, entry.supersedes):
        lines.insert(0, f"{slug} was renamed to, or superseded by, this entry.\n")
    if current is not entry:
        lines.append(f"Superseded. The latest entry is {current.slug}: {current.statement}")
    if gone:
        lines.append(caution(gone))
    if entry.digest:
        lines.append("This is a digest. Its full text lives elsewhere, in a memstore/ folder.")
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
