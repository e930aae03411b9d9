"""The one rule for whether an entry is about a path.

A path is named from the project's root, and is a folder if it ends in a slash.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memtoad.text import globs
from memtoad.text.path_forms import comparable, composed

_NO_ANCHOR = ""


class Closeness(NamedTuple):
    """Sorts a file's own rule above its folder's, and that above one for `**/*.py`."""

    depth: int  # how far down the file's path the pattern spells out a name
    applies: bool  # a stated scope is surer than a citation
    letters: int  # `*.test.ts` says more than `*.ts`


class Claim(NamedTuple):
    """One pattern that an entry applies to, or one path that its prose cites.

    An entry is about a path when any of its claims holds for it.
    """

    pattern: str
    applies: bool
    exclusions: Sequence[str] = ()  # the `!` patterns after it; an earlier one is overruled

    def holds_for(self, path: str) -> bool:
        """Say whether the claim takes in a file, a folder, or something that is in the folder."""
        pattern = comparable(self.pattern)
        path = comparable(path)
        if path.endswith("/") and pattern.removeprefix("./").lstrip("/").startswith(path):
            return globs.covers(["**", *self.exclusions], path)
        if self.applies:
            return globs.covers([pattern, *self.exclusions], path)
        return _cites(pattern, path.rstrip("/"))

    def closeness(self, path: str) -> Closeness:
        """Say how narrowly the claim picks out a file that it holds for."""
        names = comparable(path).split("/")
        depth = 0
        for part in comparable(self.pattern).split("/"):
            if part in names[depth:]:
                depth = names.index(part, depth) + 1
        spelled = [letter for letter in self.pattern if letter not in "*?/"]
        return Closeness(depth, self.applies, len(spelled))

    def anchor(self) -> str:
        """Return a name that every matching path contains, to look the claim up by."""
        for name in reversed(self.pattern.split("/")):
            if name.strip(".") and globs.WILDCARDS.isdisjoint(name):
                return name.lower()
        return _NO_ANCHOR


def claims(applies_to: Sequence[str], citations: Sequence[str]) -> list[Claim]:
    """Return an entry's claims."""
    found = [Claim(citation, applies=False) for citation in citations]
    exclusions: tuple[str, ...] = ()
    for pattern in reversed(applies_to):
        if pattern.startswith("!"):
            exclusions = (pattern, *exclusions)
            continue
        for form in globs.expand_braces(composed(pattern.strip())):
            found.append(Claim(form, applies=True, exclusions=exclusions))
    return found


def anchors_of(path: str) -> set[str]:
    """Return the anchors of the claims that may match a path itself."""
    return {*composed(path).lower().split("/"), _NO_ANCHOR}


def _cites(citation: str, path: str) -> bool:
    """Prose often leaves out the first folders of a path, so a citation may start anywhere."""
    if not citation.endswith("/"):
        return f"/{path}".endswith(f"/{citation}")
    if citation.count("/") == 1:  # a lone folder such as `src/` is too broad to count
        return False
    return f"/{citation}" in f"/{path}/"
