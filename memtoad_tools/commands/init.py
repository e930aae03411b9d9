"""`init`.

It checks first, so a refusal changes nothing. Without a terminal, or with `--json`, it asks
nothing, and needs `--defaults` (hybrid mode) or `-d gitignore_mode=MODE`. A list is
`-d KEY=a,b`.

The template is the clone or `git+` URL that this command came from, without uncommitted
changes. A wheel has a built-in copy, which only `memtoad update` can update.

JSON: `changes`, `answers`, `suggested`, `source`, `commit`, `notices`, `conflicts`, `stores`.
"""

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad_tools.commands._wizard import add_wizard_options, run_wizard


def add_options(parser: ArgumentParser) -> None:
    add_wizard_options(parser)


def run(args: Namespace) -> Result:
    return run_wizard(args, first=True)
