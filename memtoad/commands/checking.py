"""`check` and `guard test`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from memtoad.commands import Result, positive
from memtoad.gate import checks, replay
from memtoad.project import current_project, find_project


def check_options(parser: ArgumentParser) -> None:
    commits = parser.add_mutually_exclusive_group()
    commits.add_argument("--staged", action="store_true", help="also judge the staged changes")
    commits.add_argument("--range", metavar="A..B", help="also judge each commit of a range")
    parser.add_argument("--quiet", action="store_true", help="print only what concerns a commit")


def check(args: Namespace) -> Result:
    if (args.staged or args.range) and find_project(os.getcwd()) is None:
        nothing = {"entries": 0, "errors": [], "warnings": [], "notes": []}
        return Result(nothing, "" if args.quiet else "There is no diary here, so nothing is gated.")
    findings, entries = checks.run(current_project(), staged=args.staged, revisions=args.range)
    data = {
        f"{level}s": [asdict(finding) for finding in findings if finding.level == level]
        for level in ("error", "warning", "note")
    }
    shown = [f for f in findings if not args.quiet or f.level == "error" or f.code in checks.URGENT]
    total = f"{entries} entries, {len(data['errors'])} errors, {len(data['warnings'])} warnings."
    lines = [*map(str, shown), *([] if args.quiet else [total])]
    return Result({"entries": entries, **data}, "\n".join(lines), int(bool(data["errors"])))


def guard_options(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("test",), help="show what the guard would have stopped")
    parser.add_argument("slug", metavar="SLUG", help="the entry, which need not exist yet")
    parser.add_argument("--forbid", metavar="REGEX", help="try this pattern instead")
    parser.add_argument("--applies-to", action="append", metavar="GLOB", help="try these files")
    parser.add_argument("--line", action="append", default=[], help="also try a line of your own")
    parser.add_argument("--commits", type=positive, default=200, metavar="N", help="default: 200")


def guard(args: Namespace) -> Result:
    project = current_project()
    tried = replay.guard_for(project, args.slug, args.forbid, args.applies_to)
    hits, commits = replay.replay(project, tried, args.commits, args.line)
    lines = [
        f"{hit['commit'][:11]} added {hit['file']}:{hit['line']}: {hit['text']}" for hit in hits
    ]
    lines.append(f"{tried.slug} would have stopped {len(hits)} added line(s).")
    lines.append(f"Replayed: the last {commits} commit(s), and any uncommitted changes.")
    return Result({"slug": tried.slug, "commits": commits, "hits": hits}, "\n".join(lines))
