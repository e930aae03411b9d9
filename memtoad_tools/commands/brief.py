"""`brief`."""

import os
from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.commands import brief as core_brief
from memtoad_tools.commands._all_projects import starting_point, warn


def add_options(parser: ArgumentParser) -> None:
    core_brief.add_options(parser)


def run(args: Namespace) -> Result:
    if not args.all_projects:
        return core_brief.run(args)
    # The registry loads pydantic, which takes longer than a plain briefing does.
    from memtoad_tools.cross_project.brief import brief_all

    briefing, warnings = brief_all(starting_point(), os.getcwd(), args.budget, explain=args.explain)
    warn(warnings)
    return core_brief.briefed(briefing, args.explain)
