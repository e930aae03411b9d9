"""Reading the arguments of `git commit`."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.gate.predict.shell_state import UNKNOWN
from memtoad.gate.predict.unsure import UnsureError

# Any other option, such as --patch, --dry-run or --fixup, ends the prediction.
_FLAGS = set(
    """--all --amend --include --only --allow-empty --no-edit --no-verify --signoff --quiet
    --verbose --reset-author --gpg-sign --no-gpg-sign""".split()
)
_WITH_VALUE = {"--message", "--file", "--trailer"}
_LONG_NAMES = {
    "a": "--all",
    "i": "--include",
    "o": "--only",
    "n": "--no-verify",
    "s": "--signoff",
    "q": "--quiet",
    "v": "--verbose",
    "m": "--message",
    "F": "--file",
}
_SHORT_OPTIONS = re.compile(r"-([aionsqv]*)(?:([mF])(.*))?", re.S)


class CommitOptions(NamedTuple):
    """Each option by its long name, with the values that it was given, and the paths."""

    given: dict[str, list[str]]
    paths: list[str]

    def has(self, *names: str) -> bool:
        """Say whether any of these options was given."""
        return any(name in self.given for name in names)


def read_commit_options(argv: list[str]) -> CommitOptions:
    """Read the words after `commit`, or raise `UnsureError`."""
    options = CommitOptions({}, [])
    rest = iter(argv)
    for word in rest:
        if word == "--":
            options.paths.extend(rest)
        elif not word.startswith("-"):
            options.paths.append(word)
        else:
            for option in _long_forms(word):
                name, sign, value = option.partition("=")
                if name not in _FLAGS | _WITH_VALUE:
                    raise UnsureError
                if name in _WITH_VALUE and not sign:
                    value = next(rest, UNKNOWN)
                options.given.setdefault(name, []).append(value)
    return options


def _long_forms(word: str) -> list[str]:
    """Spell `-qmx` out as `--quiet` and `--message=x`."""
    short = _SHORT_OPTIONS.fullmatch(word)
    if not short:
        return [word]
    forms = [_LONG_NAMES[letter] for letter in short[1] + (short[2] or "")]
    if short[3]:
        forms[-1] += f"={short[3]}"
    return forms
