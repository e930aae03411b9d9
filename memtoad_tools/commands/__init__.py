"""The installed-only commands. They parse, call and print."""
