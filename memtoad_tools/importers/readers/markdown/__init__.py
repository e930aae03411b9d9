"""Markdown that was kept by hand. A plan says which of its lines are entries, and they are copied.

The plan comes from an agent (`plan`), or is proposed from the file's structure (`proposal`).
"""
