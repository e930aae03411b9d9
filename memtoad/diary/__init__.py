"""The three diary files: reading, writing, checking and merging them."""
