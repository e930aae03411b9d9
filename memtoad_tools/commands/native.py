"""`native check`, `cover`, `fold` and `sync`.

The folder is `~/.claude/projects/PROJECT/memory/`, as moved by `CLAUDE_CONFIG_DIR` or by
`autoMemoryDirectory` in the local, project or user settings. Its index, `MEMORY.md`, holds
pointers, `- [Title](note.md) — hook`, and Claude Code cuts it at 200 lines or 25,000 UTF-16
units. A `hub-*.md` groups pointers, and `MEMORY-archive.md` is never loaded. No note is
deleted, and each changed file is first copied to `~/.local/state/memtoad/backups/`
(`XDG_STATE_HOME`).

`check` gives `faults` and `warnings`, with `code`, `file`, `line`, `target` and `message`:

- `bytes_budget`, `lines_budget`: the index is over 15,000 bytes or 110 lines (a warning), or
  over 20,000 or 135 (a fault).
- `cut_off`, `past_cut`: where loading stops, and each pointer from there on.
- `long_pointer`: over 150 characters. `dead_pointer`: to no file.
- `orphan`: nothing leads to a note. `duplicate`: two pointers do.
- `sync_conflict`: a sync tool's conflict copy, or git's markers.
- `missing_pin`: a pinned note is not in the loaded index. Pin with `pinned: true` in its front
  matter, or a line in the pins file.
- `unreadable`: a note is not UTF-8. `no_index`: `MEMORY.md` is missing.

`fold` takes this, where a slug is a note's file name without `.md`, and the marker is optional.
It writes nothing if a note would become unreachable, or a pinned one leave the index.

    {"hubs": {"hub-db.md": {"title": "Database", "hook": "locks", "slugs": ["db-locks"]}},
     "hub_section_marker": "## Hubs"}

`sync` writes `memtoad-*.md` notes behind at most three pointers, one repository to a folder. It
reports `source_gone` (the note is labelled and archived), `edited` (the edit stays until its
source changes) and `not_in_diary` (for `import native`).

`--all` needs this machine in the scope file, since two that write one synced folder conflict.
Patterns match the names in `~/.claude/projects/`.

    {"never": ["-home-me-copy"], "never_glob": ["*-worktrees-*"],
     "nodes": {"laptop": {"owns": "*"}, "desk": {"owns": ["-home-me-work-*"]}}}

Nothing prompts, so cron can run this, and mails only when you are needed:

    for step in sync cover check; do memtoad native $step --all --quiet; done
"""

import os
from argparse import ArgumentParser, Namespace
from functools import partial

from memtoad.commands import Result
from memtoad.errors import MemtoadError, UsageError
from memtoad.findings import Finding
from memtoad.project import Project, current_project
from memtoad.text.lines import counted
from memtoad_tools.native.check import BUDGETS, check, measure
from memtoad_tools.native.cover import cover
from memtoad_tools.native.fold import fold
from memtoad_tools.native.mapping import read_mapping
from memtoad_tools.native.memory import Memory
from memtoad_tools.native.owned import current_folder, only_project, owned_folders
from memtoad_tools.native.pins import read_pins
from memtoad_tools.native.scope import read_scope
from memtoad_tools.native.sync import sync
from memtoad_tools.native.writing import AppliedChange, apply

_NOTHING_TO_DO = ("no_memory", "no_diary", "empty_diary")  # no failure, among many projects
_ACTIONS = {
    "check": "report what is wrong with the index; exits 1 on a fault",
    "cover": "give each orphaned note a pointer in the archive",
    "fold": "move pointers into hubs, word for word",
    "sync": "mirror the diary's state, decisions and entity facts into notes",
}


def add_options(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(
        dest="action", metavar="|".join(_ACTIONS), required=True, help="each has its own --help"
    )
    parser.set_defaults(all=False, scope=None, machine=None)
    for name, text in _ACTIONS.items():
        action = actions.add_parser(name, help=text, description=f"{text.capitalize()}.")
        add = action.add_argument
        where = action.add_mutually_exclusive_group()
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
    if (args.scope or args.machine) and not args.all:
        raise UsageError("--scope and --machine go with --all. Add it, or leave them out.")
    if args.dir == "":
        raise UsageError("--dir is empty. Name the folder that holds MEMORY.md.")
    if "pin" in args:
        args.pin = [*args.pin, *read_pins(args.pins)]
    if args.all:
        return _run_all(args)
    project = current_project() if args.action == "sync" else None
    if args.dir:
        return _run(args, os.path.abspath(os.path.expanduser(args.dir)), project)
    return _run(args, current_folder(), project)


def _run_all(args: Namespace) -> Result:
    scope = read_scope(args.scope, args.machine)
    syncing = args.action == "sync"
    results = []
    skipped = []
    for owned in owned_folders(scope):
        try:
            project = only_project(owned) if syncing else None
            results.append(_run(args, owned.folder, project))
        except MemtoadError as error:
            if error.code in _NOTHING_TO_DO:
                skipped.append({"folder": owned.folder, "reason": error.code})
            else:
                results.append(_failure(owned.folder, error.code, str(error)))
        except OSError as error:
            results.append(_failure(owned.folder, "os_error", str(error)))
    if not results:
        needed = "a filled diary" if syncing else "memory"
        raise MemtoadError(
            "nothing_owned",
            f"'{scope.machine}' owns no project with {needed}. Check its `owns` in {scope.path}.",
        )
    failed = [result for result in results if result.code]
    texts = [result.text for result in results if result.text]
    if texts:  # with --quiet and no faults, cron gets no output and sends no mail
        texts.append(
            f"{counted(len(results), 'folder')}, {len(failed)} with faults; "
            f"{len(skipped)} with nothing to do."
        )
    data = {"ok": not failed, "folders": [result.data for result in results], "skipped": skipped}
    return Result(data, "\n\n".join(texts), 1 if failed else 0)


def _failure(folder: str, code: str, message: str) -> Result:
    data = {"folder": folder, "error": {"code": code, "message": message}}
    return Result(data, f"{folder}\nFailed: {message}", 1)


def _run(args: Namespace, folder: str, project: Project | None) -> Result:
    """Work on one folder. Only `sync` has a `project`."""
    if args.action == "check":
        return _check(args, folder)
    if project:
        mirror = partial(sync, project=project)
        applied = apply(folder, mirror, dry_run=args.dry_run, may_be_empty=True)
    elif args.action == "fold":
        move = partial(fold, mapping=read_mapping(args.mapping), pins=args.pin)
        applied = apply(folder, move, dry_run=args.dry_run)
    else:
        applied = apply(folder, cover, dry_run=args.dry_run)
    return _written(args, folder, applied)


def _check(args: Namespace, folder: str) -> Result:
    memory = Memory.read(folder)
    findings = check(memory, args.pin)
    sizes = measure(memory)
    faults = [_published(finding) for finding in findings if finding.level == "error"]
    warnings = [_published(finding) for finding in findings if finding.level == "warning"]
    data = {
        "folder": folder,
        "ok": not faults,
        "bytes": sizes["bytes"],
        "lines": sizes["lines"],
        "notes": len(memory.notes),
        "faults": faults,
        "warnings": warnings,
    }
    if args.quiet and not faults:
        return Result(data, "")
    used = ", ".join(f"{size} of {BUDGETS[unit].hard} {unit}" for unit, size in sizes.items())
    verdict = f"Red: {counted(len(faults), 'fault')}" if faults else "Green: no faults"
    lines = [
        folder,
        f"The index uses {used}. Notes: {len(memory.notes)}.",
        *map(_described, findings),
        f"{verdict}, {counted(len(warnings), 'warning')}.",
    ]
    return Result(data, "\n".join(lines), 1 if faults else 0)


def _level(finding: Finding) -> str:
    """This command calls an error a fault."""
    return "fault" if finding.level == "error" else finding.level


def _published(finding: Finding) -> dict[str, object]:
    return {
        "level": _level(finding),
        "code": finding.code,
        "file": finding.file,
        "line": finding.line or None,
        "message": finding.message,
        "target": finding.subject or None,
    }


def _described(finding: Finding) -> str:
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file
    return f"{place}: {_level(finding)}: {finding.message}"


def _written(args: Namespace, folder: str, applied: AppliedChange) -> Result:
    data = {
        "folder": folder,
        "dry_run": args.dry_run,
        **applied.plan.data,
        "changed": applied.changed,
        "backup": applied.backup,
        "diff": applied.diff,
        "cut_off": applied.cut_off,
    }
    if args.quiet and not applied.cut_off:
        return Result(data, "")
    lines = [folder, *applied.plan.lines]
    written = counted(len(applied.changed), "file")
    if not applied.changed:
        lines.append("Nothing to change.")
    elif args.dry_run:
        lines.append(applied.diff.rstrip())
        lines.append(f"Dry run: {written} would be written.")
    elif applied.backup:
        lines.append(f"Wrote {written}. The old ones are in {applied.backup}.")
    else:
        lines.append(f"Wrote {written}.")
    if applied.cut_off:
        lines.append("MEMORY.md is too long to load whole. Run `memtoad native check`.")
    return Result(data, "\n".join(lines))
