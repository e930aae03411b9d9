"""`guard`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result, positive
from memtoad.errors import MemtoadError
from memtoad.guards.commands import readings
from memtoad.guards.replay import command_guard_for, guard_for, is_denied, replay
from memtoad.project import Project, current_project

_HOW_IT_MATCHES = "A match starts at the program or an option, and ends where a word does."


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("test",), help="show what the guard would have stopped")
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
    guard = guard_for(project, args.slug, args.forbid, args.applies_to)
    hits, commits = replay(project, guard, args.commits, args.line)
    # Eleven characters of a hash line up with the word "uncommitted".
    lines = [f"{hit.commit[:11]} added {hit.file}:{hit.line}: {hit.text}" for hit in hits]
    lines.append(f"{guard.slug} would have stopped {len(hits)} added line(s).")
    lines.append(f"Replayed: the last {commits} commit(s), and any uncommitted changes.")
    lines.append("Merge commits are not replayed.")
    data = {"slug": guard.slug, "commits": commits, "hits": [hit._asdict() for hit in hits]}
    return Result(data, "\n".join(lines))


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
