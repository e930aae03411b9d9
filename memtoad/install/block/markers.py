"""The lines by which the block and its neighbours are known. They are format, and stay exact."""

import re

VERSION = 4
HEADING = re.compile(r"##[ \t]+project memory", re.I)
VERSION_LINE = re.compile(r"<!-- *memtoad:version:(\d{1,6}) *-->")
FINGERPRINTS_LINE = re.compile(r"<!-- memtoad:lines ([0-9a-f ]*)-->")
END = "<!-- memtoad:end -->"
LINT_AGAIN = "<!-- markdownlint-restore -->"  # the line above END
RULES_START = "<!-- memtoad:rules:start -->"
RULES_END = "<!-- memtoad:rules:end -->"
AGENTS_IMPORT = "@AGENTS.md"
