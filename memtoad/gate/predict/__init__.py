"""Working out what a shell command would commit, without running it."""
