"""Memtoad's engine: project memory in three markdown files. Standard library only.

The commands and their JSON are the supported interface; these modules are internal.
"""

import sys

# Failing before any input is read lets a hook's launcher go on to the next Python.
if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Memtoad needs Python 3.9 or later.")

__version__ = "1.2.0"
