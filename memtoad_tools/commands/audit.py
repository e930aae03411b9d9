"""`audit`.

It reads the project's `CLAUDE.md` and `CLAUDE.local.md` files, `.claude/rules/`, their `@`
imports, and `AGENTS.md` where Claude Code would. It finds:

- `dead_path`: one of them, or an active entry, cites a path that does not exist.
- `superseded`: one names or restates a superseded or retired entry.
- `unknown_entry`: a `(→ slug)` leads nowhere.
- `old_block`: the Project Memory block is from an earlier version.
- `damaged`: a file is not UTF-8, or Memtoad's markers in it are broken.
- `unmentioned`, only where no briefing runs (`recall=off`, or no installation): no paragraph
  has an active rule's slug, or 60% of the meaningful words of its first sentence.

`--fix` rewrites only the text between `<!-- memtoad:rules:start -->` and its end marker: at
most 25 rules and 4,000 characters, newest lessons first. A private diary's go into an untracked
file.

JSON: `files`, `rules`, `mentioned`, `coverage` (a percentage), `fix`, and `findings` with
`code`, `file`, `line`, `subject` and `message`.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from memtoad.commands import Result
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.project import current_project
from memtoad_tools.audit.drift import is_briefed, measure
from memtoad_tools.audit.fix import fix
from memtoad_tools.audit.instructions import read_instructions
from memtoad_tools.audit.report import describe


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fix", action="store_true", help="list unmentioned rules in a section of CLAUDE.md"
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="show the diff of --fix and write nothing"
    )
    parser.add_argument("--strict", action="store_true", help="exit 1 if anything has drifted")


def run(args: Namespace) -> Result:
    project = current_project()
    diary = Diary.read(project)
    fixed = None
    if args.fix or args.dry_run:
        fixed = fix(project, diary, read_instructions(project), args.dry_run)
    drift = measure(project, diary, read_instructions(project))  # read anew, as --fix left them
    data = {
        **asdict(drift),
        "findings": [_published(finding) for finding in drift.findings],
        "fix": asdict(fixed) if fixed else None,
    }
    has_failed = args.strict and drift.findings
    return Result(data, describe(drift, fixed, is_briefed(project)), 1 if has_failed else 0)


def _published(finding: Finding) -> dict[str, object]:
    """Drift has no levels: --strict fails on any of it."""
    return {
        "code": finding.code,
        "file": finding.file,
        "line": finding.line,
        "subject": finding.subject,
        "message": finding.message,
    }
