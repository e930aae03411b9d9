"""`check`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.counts import count_denied_commit, count_entries
from memtoad.findings import Finding
from memtoad.gate.check.report import Report, check_checkout, check_project
from memtoad.project import Project, current_project, find_project


def add_options(parser: ArgumentParser) -> None:
    commits = parser.add_mutually_exclusive_group()
    commits.add_argument("--staged", action="store_true", help="also judge the staged changes")
    commits.add_argument("--range", metavar="A..B", help="also judge a range of commits")
    commits.add_argument(
        "--pre-commit", action="store_true", help="judge what the pre-commit framework is run on"
    )
    parser.add_argument("--quiet", action="store_true", help="print only what concerns a commit")


def run(args: Namespace) -> Result:
    if (args.staged or args.range or args.pre_commit) and find_project(os.getcwd()) is None:
        text = "" if args.quiet else "There is no diary here, so nothing is gated."
        return Result(_published(Report(findings=[], entries=0)), text)
    if args.pre_commit:
        report = _check_for_pre_commit(current_project())
    else:
        report = check_project(current_project(), staged=args.staged, revisions=args.range)
    errors = report.at_level("error")
    if errors and _is_run_by_a_commit():
        _count_denial(current_project(), errors)
    if args.quiet:
        lines = [str(finding) for finding in report.concerning_a_commit()]
    else:
        warnings = report.at_level("warning")
        lines = [str(finding) for finding in report.findings]
        lines.append(f"{report.entries} entries, {len(errors)} errors, {len(warnings)} warnings.")
    return Result(_published(report), "\n".join(lines), code=1 if errors else 0)


def _check_for_pre_commit(project: Project) -> Report:
    """The framework tells a hook what it is run on only through the environment."""
    start = os.environ.get("PRE_COMMIT_FROM_REF")
    end = os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return check_project(project, staged=False, revisions=f"{start}..{end}")
    if _is_run_by_a_commit():
        return check_project(project, staged=True, revisions=None)
    return check_checkout(project)


def _is_run_by_a_commit() -> bool:
    return "GIT_INDEX_FILE" in os.environ  # git sets it for the hooks of a commit


def _count_denial(project: Project, errors: list[Finding]) -> None:
    count_entries(project, "fired", [error.subject for error in errors if error.code == "guard"])
    count_denied_commit(project)


def _published(report: Report) -> dict[str, object]:
    return {
        "entries": report.entries,
        "errors": [finding.published() for finding in report.at_level("error")],
        "warnings": [finding.published() for finding in report.at_level("warning")],
        "notes": [finding.published() for finding in report.at_level("note")],
    }
