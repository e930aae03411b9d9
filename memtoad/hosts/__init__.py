"""What the agent hosts keep on disk, and how they talk to hooks."""
