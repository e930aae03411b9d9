"""Judging commits: the diary rule, before a commit and after it."""
