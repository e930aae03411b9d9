"""`update`."""

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad_tools.commands._wizard import add_wizard_options, run_wizard


def add_options(parser: ArgumentParser) -> None:
    add_wizard_options(parser)


def run(args: Namespace) -> Result:
    return run_wizard(args, first=False)
