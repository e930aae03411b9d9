"""Memtoad's engine: project memory in three markdown files. Standard library only.

The commands and their JSON are the supported interface; these modules are internal.
"""

__version__ = "1.1.0"
