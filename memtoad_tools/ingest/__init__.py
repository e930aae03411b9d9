"""Proposing lessons from Claude Code's transcripts."""
