"""Fitting Memtoad into files that the user owns, and taking it out again."""
