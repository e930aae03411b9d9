"""What `init` and `update` share."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from memtoad.commands import Result


def add_wizard_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=".", metavar="DIR", help="the project (default: this folder)"
    )
    parser.add_argument(
        "--defaults", action="store_true", help="ask nothing: keep recorded or default answers"
    )
    parser.add_argument(
        "-d",
        "--data",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="answer one question; repeatable",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would change and write nothing"
    )
    parser.add_argument(
        "--source", help="the template: a folder, a git URL, or `bundled` for the built-in copy"
    )
    parser.add_argument(
        "-r", "--vcs-ref", metavar="REF", help="its tag, branch or commit (default: newest release)"
    )
    parser.add_argument(
        "-a",
        "--answers-file",
        metavar="FILE",
        help="where the answers go, if another template has .copier-answers.yml",
    )


def run_wizard(args: Namespace, *, first: bool) -> Result:
    from memtoad_tools.wizard import checks  # it loads PyYAML, which `--help` should not wait for

    project = checks.repository(args.folder) if first else checks.enclosing_project(args.folder)
    # Only now: without git, GitPython fails as it is imported.
    from memtoad_tools.wizard import run

    request = run.Request(
        data=args.data,
        source=args.source,
        ref=args.vcs_ref,
        answers_file=args.answers_file,
        defaults=args.defaults,
        interactive=os.isatty(0) and os.isatty(1) and not args.json,
        dry_run=args.dry_run,
    )
    summary = run.init(project, request) if first else run.update(project, request)
    return Result(asdict(summary), summary.text())
