"""Work summaries: what the diary gained in a period."""
