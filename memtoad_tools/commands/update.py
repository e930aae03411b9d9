"""`update`.

It needs a clean work tree, and refuses an older template. `--source` replaces the recorded one,
as for a teammate who lacks that path. Your edits to skills are merged; a clash gets conflict
markers and is named. The JSON is that of `init`.
"""

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad_tools.commands._wizard import add_wizard_options, run_wizard


def add_options(parser: ArgumentParser) -> None:
    add_wizard_options(parser)


def run(args: Namespace) -> Result:
    return run_wizard(args, first=False)
