"""The programs whose effect on a later commit is known. Any other could do anything."""

from __future__ import annotations

import os
import re

SHELLS = {"sh", "bash", "zsh", "dash"}
# These change no file. Only the first kind can be relied on to succeed.
PRINTERS = set("echo printf true : pwd date sleep head tail wc".split())
READERS = set("cat ls grep rg diff cmp stat which cut tr jq basename dirname".split())
# These change nothing but the paths that they are given.
WRITERS = set("rm mv cp mkdir touch chmod tee".split())

_WRAPPERS = r"(?:env|command|time|nohup|nice|npx|timeout \d+\w?|(?:uv|poetry) run) "
_RUNNERS = r"python[\d.]*|py|make|just|npm|pnpm|yarn|bun|cargo|go|ruff|mvn|gradlew?|(ba)?sh"
_CHECKS = (
    r"(run[-_])?(py|unit|vi)?tests?(\.sh|\.py)?|jest|rspec|tox|(es|py)?lint|flake8|(type)?check"
    r"|mypy|pyright|tsc|vet|clippy|py_compile"
)
_ENGINE = r"(^|/)memtoad(-diary|/|/__main__\.py)?$"


def name_of(argv: list[str]) -> str:
    """Return the name of the program that `argv` starts."""
    return os.path.basename(argv[0]).removesuffix(".exe")


def wrapper_length(argv: list[str]) -> int:
    """Return how many words at the start only run the rest, as `timeout 60` does."""
    found = re.match(_WRAPPERS, " ".join(argv[:3]))
    return len(found[0].split()) if found else 0


def is_check(argv: list[str]) -> bool:
    """Say whether a command runs tests or a linter, which are taken to pass and change nothing."""
    if any(word.startswith(("--fix", "--write")) for word in argv):
        return False
    if re.fullmatch(_RUNNERS, name_of(argv)):
        argv = [word for word in argv[1:] if word not in ("-m", "run")]
    return bool(argv and re.fullmatch(_CHECKS, name_of(argv)))


def writes_diary(argv: list[str]) -> bool:
    """Say whether a command is Memtoad's own `note` or `save`."""
    return any(re.search(_ENGINE, word) for word in argv[:2]) and ("note" in argv or "save" in argv)
