"""Entries that cite a file or an identifier which existed when they were written, and is gone."""
