"""The files of a project that are Memtoad's alone."""
