"""`native check`, `cover`, `fold` and `sync`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from memtoad.commands import Result
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project, current_project

if TYPE_CHECKING:
    from memtoad_tools.native.writing import Outcome

_ACTIONS = {
    "check": "report what is wrong with the index; exits 1 on a fault",
    "cover": "give each orphaned note a pointer in the archive",
    "fold": "move pointers into hubs, word for word",
    "sync": "mirror the diary's state, decisions and entity facts into notes",
}


def add_options(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, help="each has its own --help")
    parser.set_defaults(all=False, scope=None, machine=None)
    for name, text in _ACTIONS.items():
        action = actions.add_parser(name, help=text, description=f"{text.capitalize()}.")
        add, where = action.add_argument, action.add_mutually_exclusive_group()
        where.add_argument("--dir", metavar="FOLDER", help="use this memory folder")
        if name == "fold":
            add("mapping", metavar="MAPPING", help="a JSON file, or - for standard input")
        else:
            where.add_argument("--all", action="store_true", help="every project in this scope")
            add("--scope", metavar="FILE", help="default: ~/.claude/memory_scope.json")
            add("--machine", metavar="NAME", help="default: $MACHINE_KEY, or the host name")
        if name in ("check", "fold"):
            add("--pin", action="append", default=[], metavar="NOTE", help="pin this note too")
            add("--pins", metavar="FILE", help="default: ~/.claude/memory_pins.txt")
        if name != "check":
            add("--dry-run", action="store_true", help="show the diff, and write nothing")
        add("--quiet", action="store_true", help="print only faults and errors, as for cron")
        add("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> Result:
    from memtoad_tools.native.pins import read_pins
    from memtoad_tools.native.targets import current_folder

    if (args.scope or args.machine) and not args.all:
        raise UsageError("--scope and --machine go with --all. Add it, or leave them out.")
    if args.dir == "":
        raise UsageError("--dir is empty. Name the folder that holds MEMORY.md.")
    if "pin" in args:
        args.pin = [*args.pin, *read_pins(args.pins)]
    if args.all:
        return _run_all(args)
    project = current_project() if args.action == "sync" else None
    folder = os.path.abspath(os.path.expanduser(args.dir)) if args.dir else current_folder()
    return _run(args, folder, project)


def _run_all(args: Namespace) -> Result:
    from memtoad_tools.native.scope import read_scope
    from memtoad_tools.native.targets import only_project, owned_targets

    scope = read_scope(args.scope, args.machine)
    syncing = args.action == "sync"
    results, skipped = [], []
    for target in owned_targets(scope):
        try:
            if syncing and not target.projects:
                raise MemtoadError("no_diary", "Its project has no diary on this machine.")
            results.append(_run(args, target.folder, only_project(target) if syncing else None))
        except (MemtoadError, OSError) as error:
            code = error.code if isinstance(error, MemtoadError) else "os_error"
            data = {"folder": target.folder, "error": {"code": code, "message": str(error)}}
            if code in ("no_memory", "no_diary", "empty_diary"):
                skipped.append({"folder": target.folder, "reason": code})
            else:
                results.append(Result(data, f"{target.folder}\nFailed: {error}", 1))
    if not results:
        raise MemtoadError(
            "nothing_owned",
            f"'{scope.machine}' owns no project with {'a filled diary' if syncing else 'memory'}. "
            f"Check its `owns` in {scope.path}.",
        )
    failed = sum(result.code for result in results)
    total = f"{len(results)} folder(s), {failed} with faults; {len(skipped)} with nothing to do."
    texts = [result.text for result in results if result.text]
    return Result(
        {"ok": not failed, "folders": [result.data for result in results], "skipped": skipped},
        "\n\n".join([*texts, total] if texts else []),
        int(bool(failed)),
    )


def _run(args: Namespace, folder: str, project: Project | None) -> Result:
    from memtoad_tools.native import cover, fold, mapping, sync
    from memtoad_tools.native.writing import apply

    if args.action == "check":
        return _check(args, folder)
    if project:
        outcome = apply(
            folder, lambda m: sync.sync(m, project), dry_run=args.dry_run, may_be_empty=True
        )
    elif args.action == "fold":
        moves = mapping.read_mapping(args.mapping)
        outcome = apply(folder, lambda m: fold.fold(m, moves, args.pin), dry_run=args.dry_run)
    else:
        outcome = apply(folder, cover.cover, dry_run=args.dry_run)
    return _written(args, folder, outcome)


def _check(args: Namespace, folder: str) -> Result:
    from memtoad_tools.native.check import BUDGETS, check, measure
    from memtoad_tools.native.memory import Memory

    memory = Memory.read(folder)
    findings, sizes = check(memory, args.pin), measure(memory)
    faults = [asdict(found) for found in findings if found.level == "fault"]
    warnings = [asdict(found) for found in findings if found.level == "warning"]
    data = {"folder": folder, "ok": not faults, **sizes, "notes": len(memory.notes)}
    used = ", ".join(f"{size} of {BUDGETS[unit][1]} {unit}" for unit, size in sizes.items())
    verdict = f"Red: {len(faults)} fault(s)" if faults else "Green: no faults"
    lines = [
        folder,
        f"The index uses {used}. Notes: {len(memory.notes)}.",
        *map(str, findings),
        f"{verdict}, {len(warnings)} warning(s).",
    ]
    text = "\n".join(lines) if faults or not args.quiet else ""
    return Result({**data, "faults": faults, "warnings": warnings}, text, int(bool(faults)))


def _written(args: Namespace, folder: str, outcome: Outcome) -> Result:
    lines = [folder, *outcome.plan.lines, *filter(None, [outcome.diff.rstrip()])]
    if not outcome.changed:
        lines.append("Nothing to change.")
    elif args.dry_run:
        lines.append(f"Dry run: {len(outcome.changed)} file(s) would be written.")
    else:
        backup = f" The old ones are in {outcome.backup}." if outcome.backup else ""
        lines.append(f"Wrote {len(outcome.changed)} file(s).{backup}")
    if outcome.cut_off:
        lines.append("MEMORY.md is too long to load whole. Run `memtoad native check`.")
    data = {"folder": folder, "dry_run": args.dry_run, **outcome.plan.data}
    data |= {name: getattr(outcome, name) for name in ("changed", "backup", "diff", "cut_off")}
    return Result(data, "" if args.quiet and not outcome.cut_off else "\n".join(lines))
