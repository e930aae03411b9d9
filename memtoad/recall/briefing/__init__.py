"""The briefing: what a context should know first."""
