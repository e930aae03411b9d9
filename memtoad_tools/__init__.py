"""The installed `memtoad` command: what the engine does, and what needs libraries."""
