"""`guard`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, positive
from memtoad.diary.stale.paths import KnownPaths
from memtoad.diary.write.rooting import rooted
from memtoad.errors import MemtoadError
from memtoad.guards.commands import readings
from memtoad.guards.replay import Standing, command_guard_for, guard_for, in_tree, is_denied, replay
from memtoad.project import Project, current_project
from memtoad.text.lines import counted

_SHOWN_LINES = 20  # of today's files
_HOW_IT_MATCHES = "A match starts at the program or an option, and ends where a word does."


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("action", metavar="test", choices=["test"], help="show what it would stop")
    parser.add_argument("slug", metavar="SLUG", help="the entry, which need not exist yet")
    parser.add_argument("--forbid", metavar="REGEX", help="try this pattern instead")
    parser.add_argument("--applies-to", action="append", metavar="GLOB", help="try these files")
    parser.add_argument("--line", action="append", default=[], help="also try a line of your own")
    parser.add_argument("--commits", type=positive, default=200, metavar="N", help="default: 200")
    parser.add_argument("--forbid-command", metavar="REGEX", help="try this pattern for commands")
    parser.add_argument(
        "--command",
        action="append",
        dest="samples",
        metavar="COMMAND",
        help="say whether this shell command would be denied; it is not run",
    )


def run(args: Namespace) -> Result:
    project = current_project()
    if args.samples or args.forbid_command:
        return _try_commands(project, args)
    known = KnownPaths(project)
    patterns = [rooted(known, typed, os.getcwd()) for typed in args.applies_to or ()]
    guard = guard_for(project, args.slug, args.forbid, patterns)
    hits, commits = replay(project, guard, args.commits, args.line)
    # Eleven characters of a hash line up with the word "uncommitted".
    lines = [f"{hit.commit[:11]} added {hit.file}:{hit.line}: {hit.text}" for hit in hits]
    lines.append(f"{guard.slug} would have stopped {counted(len(hits), 'added line')}.")
    lines.append(f"Replayed: {counted(commits, 'recent commit')}, and any uncommitted changes.")
    lines.append("Merge commits are not replayed.")
    standing = in_tree(known, guard)
    lines += ["", f"Applies to, from the root: {', '.join(guard.applies_to)}", *_today(standing)]
    first = standing.hits[:_SHOWN_LINES]
    data = {
        "slug": guard.slug,
        "commits": commits,
        "hits": [hit._asdict() for hit in hits],
        "applies_to": guard.applies_to,
        "tree": {
            "files": len(standing.files),
            "count": len(standing.hits),
            "first": [{"file": hit.file, "line": hit.line, "text": hit.text} for hit in first],
            "skipped": standing.skipped,
        },
    }
    return Result(data, "\n".join(lines))


def _today(standing: Standing) -> list[str]:
    hits, files, skipped = standing
    if not files and not skipped:
        return ["That matches no file today."]
    breaking = counted(len(hits), "line")
    lines = [f"Today it watches {counted(len(files), 'file')}, and is broken by {breaking}."]
    lines += [f"{hit.file}:{hit.line}: {hit.text}" for hit in hits[:_SHOWN_LINES]]
    if len(hits) > _SHOWN_LINES:
        lines.append(f"And {len(hits) - _SHOWN_LINES} more.")
    if hits:
        lines.append("Committed lines may stay: a guard stops only new ones.")
    return lines + [f"Not judged: {reason}" for reason in skipped]


def _try_commands(project: Project, args: Namespace) -> Result:
    guard = command_guard_for(project, args.slug, args.forbid_command)
    if not args.samples:
        raise MemtoadError("no_command", "Give a shell command to try with --command.")
    lines = []
    verdicts = []
    for command in args.samples:
        denied = is_denied(guard, command)
        verdicts.append({"command": command, "denied": denied})
        lines.append(f"{'denied ' if denied else 'allowed'} {command}")
        if not denied:
            lines += [f"  read as: {text}" for text in readings(command) if text != command]
    if not any(verdict["denied"] for verdict in verdicts):
        lines.append(_HOW_IT_MATCHES)
    return Result({"slug": guard.slug, "commands": verdicts}, "\n".join(lines))
