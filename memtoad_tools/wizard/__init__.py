"""`init` and `update`: check, ask, rehearse, and only then let Copier write."""
