"""The user's files in which Memtoad has a part."""
