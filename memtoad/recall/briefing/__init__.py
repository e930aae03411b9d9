"""The briefing: what a context should know first. docs/briefing.md describes it."""
