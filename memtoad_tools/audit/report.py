"""The audit, for people."""

import sys

from rich.table import Table

from memtoad.findings import Finding
from memtoad.project import has_diary_name
from memtoad.text.lines import counted
from memtoad_tools.audit.drift import Drift
from memtoad_tools.audit.fix import SectionFix
from memtoad_tools.tables import fitted

_TITLES = {
    "unmentioned": "Active rules that no instruction file mentions",
    "dead_path": "Dead paths",
    "superseded": "Mentions of superseded or retired entries",
    "unknown_entry": "References to entries that do not exist",
    "old_block": "Old Project Memory blocks",
    "damaged": "Files that could not be read in full",
}


def describe(drift: Drift, fix: SectionFix | None, is_briefed: bool) -> str:
    """Return the findings by kind, the coverage where it matters, and what `--fix` did."""
    parts = []
    for code, title in _TITLES.items():
        if found := [finding for finding in drift.findings if finding.code == code]:
            parts.append(f"{title} ({len(found)}):\n{_rows(found)}")
    if not drift.files:
        parts.append("The project has no CLAUDE.md or other instruction file.")
    elif not drift.findings:
        parts.append(f"No drift between the diary and {', '.join(drift.files)}.")
    if drift.rules and not is_briefed:
        rules = counted(drift.rules, "active rule")
        parts.append(f"Coverage: {drift.coverage:g}% ({drift.mentioned} of {rules} mentioned).")
    if fix:
        parts.append(_fixed(fix))
    elif drift.mentioned < drift.rules and not is_briefed:
        parts.append(
            "No briefing names the rules here. `memtoad audit --fix` lists them in CLAUDE.md."
        )
    return "\n\n".join(parts)


def _rows(findings: list[Finding]) -> str:
    rows = [(_place(finding), _subject(finding), finding.message) for finding in findings]
    if not sys.stdout.isatty():
        return "\n".join("  " + ": ".join(filter(None, row)) for row in rows)
    return fitted(Table(box=None, show_header=False), rows)


def _place(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}" if finding.line else finding.file


def _subject(finding: Finding) -> str:
    if finding.code == "dead_path" and has_diary_name(finding.file):
        return ""  # the lint's message names the entry itself
    return finding.subject


def _fixed(fix: SectionFix) -> str:
    rest = f" It has no room for the other {fix.left_out}." if fix.left_out else ""
    if not fix.diff:
        return f"{fix.file} needs no change.{rest}"
    count = counted(len(fix.listed), "rule")
    if fix.dry_run:
        return f"The rules section of {fix.file} would list {count}.{rest}\n\n{fix.diff}"
    return f"The rules section of {fix.file} now lists {count}.{rest}"
