"""The audit, for people."""

import sys

from rich.table import Table

from memtoad.findings import Finding
from memtoad.project import has_diary_name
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


def describe(drift: Drift, fix: SectionFix | None) -> str:
    """Return the findings by kind, the coverage, and what `--fix` did."""
    parts = []
    for code, title in _TITLES.items():
        if found := [finding for finding in drift.findings if finding.code == code]:
            parts.append(f"{title} ({len(found)}):\n{_rows(found)}")
    read = ", ".join(drift.files) or "any CLAUDE.md, as the project has none"
    parts.append(
        f"Coverage: {drift.coverage:g}% ({drift.mentioned} of {drift.rules} active rules are "
        f"mentioned in {read})."
    )
    if fix:
        parts.append(_fixed(fix))
    elif drift.mentioned < drift.rules:
        parts.append("`memtoad audit --fix` lists unmentioned rules in a section of CLAUDE.md.")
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
    rest = f" {fix.left_out} more do not fit, and stay in the diary." if fix.left_out else ""
    if not fix.diff:
        return f"{fix.file} needs no change.{rest}"
    count = len(fix.listed)
    if fix.dry_run:
        return f"The rules section of {fix.file} would list {count}.{rest}\n\n{fix.diff}"
    return f"The rules section of {fix.file} now lists {count}.{rest}"
