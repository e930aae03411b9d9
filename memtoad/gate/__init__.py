"""Judging commits: the diary rule, guards, and what a shell command would commit."""
