# ruff: noqa: PGH004, RUF100
# ruff: noqa
# fmt: off
"""Memtoad's recall: the briefing, entries for prompts and files, guards and reminders."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    from memtoad.hook import main

    main(__file__)
