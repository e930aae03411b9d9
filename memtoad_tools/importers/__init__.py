"""Bringing memory over from other tools.

A reader in `readers/` turns one kind of store into `Record`s, and `pipeline/` takes the records of
any reader into the diary. A new importer is a file in `readers/` and a row in `stores.py`.
"""
