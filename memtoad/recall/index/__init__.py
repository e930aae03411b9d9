"""The diary's search index: a SQLite cache that follows the files, and may be deleted any time.

All of the engine's SQL is in this package.
"""

from memtoad.recall.index.cache import with_index
from memtoad.recall.index.queries import Index

__all__ = ["Index", "with_index"]
