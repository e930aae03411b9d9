"""`ingest`."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from memtoad.commands import Result, positive
from memtoad.commands._saving import described
from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.hosts import claude_folders
from memtoad.project import current_project
from memtoad_tools.ingest.locate import named_transcripts, project_transcripts
from memtoad_tools.ingest.mining import mine
from memtoad_tools.ingest.proposals import Proposals

_COUNTS = {
    "broken_lines": "broken lines skipped",
    "oversized_lines": "oversized lines skipped",
    "secrets_dropped": "dropped for holding a secret",
    "already_known": "already in the diary",
    "left_out": "past the limit",
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="transcripts or folders (default: this project's)"
    )
    parser.add_argument(
        "--limit", type=positive, default=30, metavar="N", help="most lessons (default: 30)"
    )
    parser.add_argument("--dry-run", action="store_true", help="do not offer to save anything")


def run(args: Namespace) -> Result:
    from memtoad_tools.ingest import review

    project = current_project()
    paths = named_transcripts(args.paths) if args.paths else project_transcripts(project)
    proposals = Proposals(Diary.read(project), project.root)
    with review.progress(sum(path.stat().st_size for path in paths)) as advance:
        tally = mine(paths, proposals, advance)
    ranked = proposals.ranked()
    best = ranked[: args.limit]
    data = {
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
    looked_in = ", ".join(args.paths) or claude_folders.project_folder(project.root)
    summary = _summary(data) if paths else f"There are no transcripts in {looked_in}."
    print(summary, file=sys.stderr)
    if not os.isatty(1):
        # Escapes keep the batch whole through a pipe that is not UTF-8.
        narrow = sys.stdout.encoding.lower() != "utf-8"
        return Result(data, json.dumps(data["batch"], indent=2, ensure_ascii=narrow))
    if best:
        review.show(best)
    chosen = review.choose(best) if best and os.isatty(0) and not args.dry_run else []
    if not chosen:
        return Result(data, "Nothing was saved.")
    return described(save(project, proposals.batch(chosen)))


def _summary(data: dict[str, Any]) -> str:
    counts = [
        f"transcripts read: {data['transcripts']}",
        f"lessons proposed: {len(data['proposals'])}",
    ]
    counts += [f"{label}: {data[key]}" for key, label in _COUNTS.items() if data[key]]
    warnings = [f"warning: cannot read {problem}" for problem in data["unreadable"]]
    return "\n".join([f"{'; '.join(counts).capitalize()}.", *warnings])
