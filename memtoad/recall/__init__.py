"""Bringing entries back: search, the briefing and unprompted recall."""
