"""The audit, for people."""

import sys

from rich.console import Console
from rich.table import Table
from rich.text import Text

from memtoad_tools.audit.drift import Drift, Finding
from memtoad_tools.audit.fix import Fix

_TITLES = {
    "unmentioned": "Active rules that no instruction file mentions",
    "dead_path": "Dead paths",
    "superseded": "Mentions of superseded or retired entries",
    "unknown_entry": "References to entries that do not exist",
    "old_block": "Old Project Memory blocks",
    "damaged": "Files that could not be read in full",
}


def describe(drift: Drift, fix: Fix | None) -> str:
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
    rows = [(f"{f.file}:{f.line}" if f.line else f.file, f.subject, f.message) for f in findings]
    if not sys.stdout.isatty():
        return "\n".join("  " + ": ".join(filter(None, row)) for row in rows)
    table = Table(box=None, show_header=False)
    for style in ("dim", "bold", ""):
        table.add_column(style=style, overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    with console.capture() as captured:
        console.print(table)
    return captured.get().rstrip("\n")


def _fixed(fix: Fix) -> str:
    rest = f" {fix.left_out} more do not fit, and stay in the diary." if fix.left_out else ""
    if not fix.diff:
        return f"{fix.file} needs no change.{rest}"
    verb = "would list" if fix.dry_run else "now lists"
    summary = f"The rules section of {fix.file} {verb} {len(fix.listed)}.{rest}"
    return f"{summary}\n\n{fix.diff}" if fix.dry_run else summary
