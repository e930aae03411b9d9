"""Bringing memory over from other tools: one reader per kind of store, and one way to save."""
