"""Reading several diaries together: the registered projects, one search and one briefing."""
