"""Three-way merge of a diary file: entry by entry, note by note, item by item."""
