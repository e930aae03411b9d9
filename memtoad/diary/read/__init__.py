"""From the text of a diary file to entries, notes and open items."""
