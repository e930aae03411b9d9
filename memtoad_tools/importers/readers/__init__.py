"""One reader for each kind of store. A reader returns records, and never sees the diary."""
