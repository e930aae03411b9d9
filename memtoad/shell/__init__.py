"""A parser for the shell that agents write. It builds a tree and runs nothing."""
