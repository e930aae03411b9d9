"""Carrying text from stray copies of an ignored diary file into the one that the clone shares."""

from __future__ import annotations

import contextlib

from memtoad.diary import access
from memtoad.diary.carry.strays import changed_strays
from memtoad.errors import MemtoadError
from memtoad.project import Project


def carry_over(project: Project) -> list[str]:
    """Take in what is new in any work tree's copy, and return a warning for each that failed."""
    strays = []
    warnings = []
    with contextlib.suppress(MemtoadError, OSError):  # whoever reads the diary next reports it
        warnings += access.follow_move(project)
        strays = changed_strays(project)
    if not strays:
        return warnings
    # The diary's parsers take longer to load than a hook with nothing to do may run.
    from memtoad.diary.carry.transfer import transfer

    for stray in strays:
        try:
            transfer(stray)
        except (MemtoadError, OSError) as error:
            warnings.append(f"{stray.path} is not yet in the diary that work trees share. {error}")
    return warnings
