"""`doctor`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from memtoad.commands import Result
from memtoad.commands._changes import change_lines
from memtoad.install import doctor as examination
from memtoad.project import find_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="mend what is safe to mend")


def run(args: Namespace) -> Result:
    project, fixed = find_project(os.getcwd()), {}
    if project is None or not project.config.installed:
        findings = [examination.not_set_up()]
    else:
        fixed = examination.mend(project) if args.fix else {}
        findings = examination.examine(project)
    failed = any(finding.level == "error" for finding in findings)
    lines = change_lines(fixed) + [f"{finding.level}: {finding.message}" for finding in findings]
    if not failed:
        lines.append("Memtoad works here: its hooks ran correctly in a scratch repository.")
    data = {"ok": not failed, "findings": [asdict(finding) for finding in findings], "fixed": fixed}
    return Result(data, "\n".join(lines), int(failed))
