"""What `check` finds, for people, git hooks and CI. No hook of an agent loads this."""
