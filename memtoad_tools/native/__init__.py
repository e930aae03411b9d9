"""Care for Claude Code's own memory folder: its index, hubs, archive and notes."""
