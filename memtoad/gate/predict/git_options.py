"""Reading git's command lines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from memtoad.gate.predict.shell_state import UNKNOWN
from memtoad.gate.predict.unsure import UnsureError

# Each option is `long`, `s:long` with a short form, `long=` with a value, or `long?` with an
# optional one. An option that is missing here, such as --patch, makes the verdict unsure.
_KNOWN = {
    "commit": "a:all m:message= F:file= C:reuse-message= c:reedit-message= t:template= author= "
    "date= fixup= squash= cleanup= trailer= amend i:include o:only n:no-verify verify s:signoff "
    "no-signoff e:edit no-edit q:quiet v:verbose allow-empty allow-empty-message reset-author "
    "S:gpg-sign? no-gpg-sign u:untracked-files? status no-status no-post-rewrite dry-run short "
    "porcelain long z:null branch h:help",
    "add": "A:all no-all u:update f:force v:verbose n:dry-run N:intent-to-add ignore-errors "
    "ignore-removal no-ignore-removal renormalize sparse chmod= no-warn-embedded-repo",
    "rm": "cached f:force r:recursive q:quiet n:dry-run ignore-unmatch",
    "mv": "f:force k:skip v:verbose n:dry-run",
    "reset": "q:quiet soft mixed",
    "restore": "S:staged W:worktree s:source= q:quiet",
    "checkout": "b:create= B:force-create= q:quiet",
    "switch": "c:create= C:force-create= q:quiet",
    "diff": "quiet exit-code cached staged",
}


class Options(NamedTuple):
    """A subcommand's options by long name, its operands, and the paths after `--`."""

    given: dict[str, str]
    operands: list[str]
    paths: list[str]

    @property
    def everything(self) -> list[str]:
        """The operands and the paths."""
        return self.operands + self.paths

    def has(self, *names: str) -> bool:
        """Say whether any of these options was given."""
        return any(name in self.given for name in names)

    def flags(self) -> list[str]:
        """Spell the options out again."""
        return [f"--{name}={value}" if value else f"--{name}" for name, value in self.given.items()]


def read_options(command: str, argv: list[str]) -> Options:
    """Read a subcommand's arguments, or raise `UnsureError`."""
    specs = [spec.rpartition(":") for spec in _KNOWN[command].split()]
    by_letter = {short: long for short, _, long in specs if short}
    by_name = {long.rstrip("=?"): long for _, _, long in specs}
    options = Options(given={}, operands=[], paths=[])
    rest = iter(argv)
    for word in rest:
        if word == "--":
            options.paths.extend(rest)
        elif word.startswith("--"):
            options.given.update(_long_option(word[2:], by_name, rest))
        elif word.startswith("-") and word != "-":
            options.given.update(_short_options(word[1:], by_letter, rest))
        else:
            options.operands.append(word)
    if any(UNKNOWN in word for word in options.everything):
        raise UnsureError
    return options


def _long_option(word: str, specs: dict[str, str], rest: Iterator[str]) -> dict[str, str]:
    name, sign, value = word.partition("=")
    if name not in specs:  # git takes any prefix that fits only one option
        fits = [known for known in specs if known.startswith(name)]
        if len(fits) != 1:
            raise UnsureError
        name = fits[0]
    if specs[name].endswith("=") and not sign:
        value = _value(rest)
    return {name: value}


def _short_options(letters: str, specs: dict[str, str], rest: Iterator[str]) -> dict[str, str]:
    given = {}
    for index, letter in enumerate(letters):
        if letter not in specs:
            raise UnsureError
        spec = specs[letter]
        if spec.endswith(("=", "?")):  # the other letters are its value
            value = letters[index + 1 :]
            if not value and spec.endswith("="):
                value = _value(rest)
            given[spec[:-1]] = value
            break
        given[spec] = ""
    return given


def _value(rest: Iterator[str]) -> str:
    value = next(rest, None)
    if value is None:
        raise UnsureError
    return value
