"""`init` and `update`: check, ask, preview, and only then let Copier write."""
