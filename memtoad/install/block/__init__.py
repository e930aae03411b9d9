"""The Project Memory block in CLAUDE.md and its siblings."""
