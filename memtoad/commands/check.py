"""`check`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.counts import count_denied_commit, count_entries
from memtoad.diary import committed
from memtoad.findings import Finding
from memtoad.gate.check.report import Report, check_checkout, check_project
from memtoad.project import Project, current_project, find_project
from memtoad.text.lines import counted
from memtoad.text.printing import workflow_command

_NO_DIARY = "There is no diary here, so nothing is gated."


def add_options(parser: ArgumentParser) -> None:
    commits = parser.add_mutually_exclusive_group()
    commits.add_argument("--staged", action="store_true", help="also judge the staged changes")
    commits.add_argument("--range", metavar="A..B", help="also judge a range of commits")
    commits.add_argument(
        "--pre-commit", action="store_true", help="judge what the pre-commit framework is run on"
    )
    parser.add_argument("--quiet", action="store_true", help="print only what concerns a commit")


def run(args: Namespace) -> Result:
    project = _project_to_check(args)
    if project is None:
        if _github_is_reading(args):  # nobody opens the log of a check that passed
            print(workflow_command("warning", _NO_DIARY, {"title": "Memtoad"}))
        return Result(_published(Report(findings=[], entries=0)), "" if args.quiet else _NO_DIARY)
    if args.pre_commit:
        report = _check_for_pre_commit(project)
    else:
        report = check_project(project, staged=args.staged, revisions=args.range)
    errors = report.at_level("error")
    if errors and _is_run_by_a_commit():
        _count_denial(project, errors)
    if _github_is_reading(args):
        # GitHub shows ten of each level, which advice on the diary's style would use up.
        for finding in report.concerning_a_commit():
            print(_annotation(project, finding))  # a result's text can hold no such command
    if args.quiet:
        lines = [str(finding) for finding in report.concerning_a_commit()]
    else:
        lines = [str(finding) for finding in report.findings]
        lines.append(_totals(report))
    return Result(_published(report), "\n".join(lines), code=1 if errors else 0)


def _project_to_check(args: Namespace) -> Project | None:
    """Commits may be checked where there is no diary. They pass, unless they deleted it."""
    if not (args.staged or args.range or args.pre_commit):
        return current_project()
    if project := find_project(os.getcwd()):
        return project
    here = Project.at(os.getcwd())
    if args.range and here.git_dir:
        start = here.git.commit_id(args.range.partition("..")[0] or "HEAD")
        if start and committed.at_revision(here, start).held:
            return here
    return None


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


def _github_is_reading(args: Namespace) -> bool:
    """In a job, JSON still goes to a program, and a git hook's words to whoever commits."""
    in_a_job = os.environ.get("GITHUB_ACTIONS") == "true"
    return in_a_job and not args.json and not _is_run_by_a_commit()


def _annotation(project: Project, finding: Finding) -> str:
    properties = {}
    message = finding.message
    if finding.line or os.path.isfile(project.path(finding.file)):
        properties["file"] = project.prefix + finding.file
    elif finding.file:  # a commit, or a file that is gone
        message = f"{finding.file}: {message}"
    if finding.line:
        properties["line"] = str(finding.line)
    properties["title"] = f"Memtoad: {finding.subject or finding.code}"
    level = "notice" if finding.level == "note" else finding.level
    return workflow_command(level, message, properties)


def _totals(report: Report) -> str:
    errors = counted(len(report.at_level("error")), "error")
    warnings = counted(len(report.at_level("warning")), "warning")
    return f"{counted(report.entries, 'entry')}, {errors}, {warnings}."


def _published(report: Report) -> dict[str, object]:
    return {
        "entries": report.entries,
        "errors": [finding.published() for finding in report.at_level("error")],
        "warnings": [finding.published() for finding in report.at_level("warning")],
        "notes": [finding.published() for finding in report.at_level("note")],
    }
