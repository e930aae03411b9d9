"""Reading git's command lines."""

from __future__ import annotations

from memtoad.gate.predict.expand import UNKNOWN
from memtoad.gate.predict.shell import UnsureError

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


class Options:
    """A subcommand's options by long name, its operands, and the paths after `--`."""

    def __init__(self, command: str, argv: list[str]) -> None:
        self.given: dict[str, str] = {}
        self.operands: list[str] = []
        self.paths: list[str] = []
        specs = [spec.rpartition(":") for spec in _KNOWN[command].split()]
        self._short = {short: long for short, _, long in specs if short}
        self._long = {long.rstrip("=?"): long for _, _, long in specs}
        rest = argv[::-1]
        while rest:
            word = rest.pop()
            if word == "--":
                self.paths, rest = rest[::-1], []
            elif word.startswith("--"):
                self._read_long(word[2:], rest)
            elif word.startswith("-") and word != "-":
                self._read_short(word[1:], rest)
            else:
                self.operands.append(word)
        if any(UNKNOWN in word for word in self.everything):
            raise UnsureError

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

    def _read_long(self, word: str, rest: list[str]) -> None:
        name, sign, value = word.partition("=")
        fits = [name] if name in self._long else [n for n in self._long if n.startswith(name)]
        if len(fits) != 1:
            raise UnsureError
        needs_value = self._long[fits[0]].endswith("=") and not sign
        self.given[fits[0]] = _next(rest) if needs_value else value

    def _read_short(self, letters: str, rest: list[str]) -> None:
        for index, letter in enumerate(letters):
            if letter not in self._short:
                raise UnsureError
            spec, attached = self._short[letter], letters[index + 1 :]
            if spec[-1] in "=?":
                self.given[spec[:-1]] = attached or (_next(rest) if spec[-1] == "=" else "")
                return
            self.given[spec] = ""


def _next(rest: list[str]) -> str:
    if not rest:
        raise UnsureError
    return rest.pop()
