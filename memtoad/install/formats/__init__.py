"""Our part of each kind of settings file. Every other byte of the text stays."""
