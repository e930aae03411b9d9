"""Drift between the diary and the instruction files that Claude Code loads."""
