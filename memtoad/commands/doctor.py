"""`doctor`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary import access
from memtoad.findings import Finding
from memtoad.git import Git, GitError, UnusableRepositoryError
from memtoad.install import Changes, change_lines
from memtoad.install.doctor import examine, mend, not_set_up
from memtoad.project import Project, find_project


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="mend what is safe to mend")


def run(args: Namespace) -> Result:
    try:
        Git(os.getcwd()).require_usable()  # or every other finding would blame the wrong thing
        fixed, findings = _examine(fix=args.fix)
    except (GitError, UnusableRepositoryError) as error:
        fixed, findings = {}, [Finding("error", error.code, error.message)]
    failed = any(finding.level == "error" for finding in findings)
    lines = change_lines(fixed) + [str(finding) for finding in findings]
    if not failed:
        lines.append("Memtoad works here: its hooks ran correctly in a scratch repository.")
    data = {"ok": not failed, "findings": list(map(_published, findings)), "fixed": fixed}
    return Result(data, "\n".join(lines), 1 if failed else 0)


def _examine(*, fix: bool) -> tuple[Changes, list[Finding]]:
    project = find_project(os.getcwd())
    if project is None or not project.config.installed:
        access.require_checked_out(project or Project.at(os.getcwd()))
        return {}, [not_set_up()]
    fixed = mend(project.installation) if fix else {}
    return fixed, examine(project.installation)


def _published(finding: Finding) -> dict[str, str]:
    return {"level": finding.level, "code": finding.code, "message": finding.message}
