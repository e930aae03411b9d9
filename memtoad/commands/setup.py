"""`doctor` and `uninstall`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from memtoad.commands import Result
from memtoad.errors import MemtoadError
from memtoad.install import doctor as examination
from memtoad.install.uninstall import Removal
from memtoad.project import current_project, find_project


def _listed(changes: dict[str, str]) -> list[str]:
    return [f"  {verb:8} {name}" for name, verb in changes.items()]


def doctor_options(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="mend what is safe to mend")


def doctor(args: Namespace) -> Result:
    project, fixed = find_project(os.getcwd()), {}
    if project is None or not project.config.installed:
        findings = [examination.not_set_up()]
    else:
        fixed = examination.mend(project) if args.fix else {}
        findings = examination.examine(project)
    failed = any(finding.level == "error" for finding in findings)
    lines = _listed(fixed) + [f"{finding.level}: {finding.message}" for finding in findings]
    if not failed:
        lines.append("Memtoad works here: its hooks ran correctly in a scratch repository.")
    data = {"ok": not failed, "findings": [asdict(finding) for finding in findings], "fixed": fixed}
    return Result(data, "\n".join(lines), int(failed))


def uninstall_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes and make none")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask, even on a terminal")


def uninstall(args: Namespace) -> Result:
    removal = Removal(current_project())
    changes = removal.changed()
    lines = _listed(changes) + _listed(dict.fromkeys(["diary/", *removal.kept], "kept"))
    if removal.still_ignored:
        lines.append(
            f"Still ignored in this clone, through .git/info/exclude if need be: "
            f"{', '.join(removal.still_ignored)}. Other clones need rules of their own."
        )
    data = {"changes": changes, "kept": removal.kept, "still_ignored": removal.still_ignored}
    if args.dry_run:
        return Result(data, "\n".join(["A dry run. This would be the result:", *lines]))
    if not args.yes and sys.stdin and sys.stdin.isatty():
        question = "\n".join(["This would be the result:", *lines, "Remove Memtoad? [y/N] "])
        print(question, end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise MemtoadError("cancelled", "Nothing was changed.")
        lines = []
    removal.write()
    return Result(data, "\n".join([*lines, "Memtoad is removed. The diary is still yours."]))
