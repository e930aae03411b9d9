"""The script that Copier runs, from the template and in the project's root.

Usage: copier_task.py copy|check|update ANSWERS_FILE [REFUSAL]
"""

from __future__ import annotations

import os
import sys
from typing import TextIO

TEMPLATE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
if __name__ == "__main__":
    sys.path.insert(0, TEMPLATE)

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.git import Git
from memtoad.project import Project
from memtoad.text.printing import printable
from memtoad_tools.installer import run, updating


def main(step: str, answers_file: str, refusal: str = "") -> int:
    """Run one step, and return the exit code."""
    try:
        if refusal:
            raise MemtoadError("refused", refusal)
        _step(step, answers_file)
    except MemtoadError as error:
        again = "run the same command again"
        if step == "update":  # Copier has moved on already, and refuses a dirty tree
            again = f"run `{Project.at('.').command} doctor --fix`"
        _leave_report({"error": error.message})
        outcome = "None of your files was changed."
        if isinstance(error, run.UnfinishedError):
            outcome = "Some of your files may have Memtoad's part already."
        _say(f"Memtoad stopped: {error}\n{outcome} Then {again}.", sys.stderr)
        return 1
    return 0


def _step(step: str, answers_file: str) -> None:
    Git(".").run("--version")  # most questions to git take its absence for a "no"
    if step == "check":
        run.prepare_update(Project.at("."), TEMPLATE)
        return
    if step == "update":
        updating.render_missing(Project.at("."), TEMPLATE, answers_file)
    report = run.install(Project.at("."), TEMPLATE, first=step == "copy")
    _leave_report(report._asdict())
    _say(str(report), sys.stdout)


def _leave_report(report: dict[str, object]) -> None:
    if path := os.environ.get(run.REPORT_VARIABLE):
        files.write_state(path, report)


def _say(text: str, stream: TextIO) -> None:
    """Print UTF-8 whatever the code page. An undecodable file name must not fail the install."""
    stream.buffer.write(f"{printable(text)}\n".encode("utf-8", "replace"))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
