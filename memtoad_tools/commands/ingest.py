"""`ingest`.

Patterns, not a model, draft lessons from commands that failed and then worked, and from your
corrections in English. On a terminal it saves those that you tick. Otherwise it prints a batch
to edit and give to `save`; with `--json`, that is `batch`. Known lessons, likely secrets,
broken lines and lines over 2 MB are counted and left out.
"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TypedDict

from memtoad.commands import Result, positive
from memtoad.commands._saving import described
from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.hosts import claude_folders
from memtoad.project import current_project
from memtoad.text.printing import printable, printable_json
from memtoad_tools.ingest import review
from memtoad_tools.ingest.locate import named_transcripts, project_transcripts
from memtoad_tools.ingest.mining import mine
from memtoad_tools.ingest.proposals import Proposals


class _IngestData(TypedDict):
    """The JSON form."""

    batch: dict[str, list[dict[str, str]]]
    proposals: list[dict[str, object]]
    transcripts: int
    lines: int
    broken_lines: int
    oversized_lines: int
    unreadable: list[str]
    secrets_dropped: int
    already_known: int
    left_out: int


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="transcripts or folders (default: this project's)"
    )
    parser.add_argument(
        "--limit", type=positive, default=30, metavar="N", help="most lessons (default: 30)"
    )
    parser.add_argument("--dry-run", action="store_true", help="do not offer to save anything")


def run(args: Namespace) -> Result:
    project = current_project()
    paths = named_transcripts(args.paths) if args.paths else project_transcripts(project)
    proposals = Proposals(Diary.read(project), project.root)
    with review.progress(sum(path.stat().st_size for path in paths)) as advance:
        tally = mine(paths, proposals, advance)
    ranked = proposals.ranked()
    best = ranked[: args.limit]
    data: _IngestData = {
        "batch": proposals.batch(best),
        "proposals": [asdict(proposal) for proposal in best],
        "transcripts": len(paths),
        "lines": tally.lines,
        "broken_lines": tally.broken,
        "oversized_lines": tally.oversized,
        "unreadable": tally.unreadable,
        "secrets_dropped": proposals.secrets,
        "already_known": proposals.known,
        "left_out": len(ranked) - len(best) + proposals.overflow,
    }
    if args.json:
        return Result(data, "")
    # Standard output is kept for the batch, so that it can be piped into `save`.
    if paths:
        print(printable(_summary(data)), file=sys.stderr)
    else:
        looked_in = ", ".join(args.paths) or claude_folders.project_folder(project.root)
        print(printable(f"There are no transcripts in {looked_in}."), file=sys.stderr)
    if not sys.stdout.isatty():
        batch = json.dumps(data["batch"], indent=2, ensure_ascii=False)
        return Result(data, printable_json(batch))
    chosen = []
    if best:
        review.show(best)
        if os.isatty(0) and not args.dry_run:  # `sys.stdin` is None when the input is closed
            chosen = review.choose(best)
    if not chosen:
        return Result(data, "Nothing was saved.")
    return described(save(project, proposals.batch(chosen)))


def _summary(data: _IngestData) -> str:
    counts = [
        f"transcripts read: {data['transcripts']}",
        f"lessons proposed: {len(data['proposals'])}",
    ]
    passed_over = {
        "broken lines skipped": data["broken_lines"],
        "oversized lines skipped": data["oversized_lines"],
        "dropped for holding a secret": data["secrets_dropped"],
        "already in the diary": data["already_known"],
        "past the limit": data["left_out"],
    }
    counts += [f"{label}: {count}" for label, count in passed_over.items() if count]
    warnings = [f"warning: cannot read {problem}" for problem in data["unreadable"]]
    return "\n".join([f"{'; '.join(counts).capitalize()}.", *warnings])
