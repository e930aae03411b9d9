"""Offering, after an install, to import the memory that the project already has."""

import subprocess
import sys

from memtoad_tools.wizard import dialogue
from memtoad_tools.wizard.summary import Summary


def offer_imports(summary: Summary) -> None:
    """Run each import that the user wants. The summary goes on naming the other stores."""
    for kind, paths in summary.paths_by_kind().items():
        if not dialogue.wants_import(kind, paths):
            continue
        # -P keeps the project's own modules from standing in for ours.
        command = [sys.executable, "-P", "-m", "memtoad_tools", "import", kind, *paths]
        # The import prints its own report, or the reason why it refused.
        if subprocess.run(command, cwd=summary.root, check=False).returncode == 0:
            summary.stores = [store for store in summary.stores if store["kind"] != kind]
