"""Lessons that enforce themselves."""
