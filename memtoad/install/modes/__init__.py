"""What the chosen mode keeps out of git, and whether that holds."""
