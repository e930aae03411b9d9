"""Finding reversed decisions that can be folded into their successors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.diary.write.history import folded
from memtoad.project import Project

_WHOLE_SLUG = r"\w(?:[\w.-]*\w)?"  # git also finds `one-database` in `one-database-per-tenant`


class Pair(NamedTuple):
    """A decision and the one that reverses it. It can be folded unless it has `users`."""

    old: Entry
    new: Entry
    users: list[str]  # the entries and files that cite the old one

    @property
    def reason(self) -> str:
        """Why the pair can or cannot be folded."""
        if not self.users:
            return f"{self.new.slug} reverses it, and nothing else refers to it"
        return f"it is relied on by {', '.join(self.users)}"

    @property
    def before(self) -> str:
        """The two entries as they are."""
        return f"{self.new.text}\n\n{self.old.text}"

    @property
    def after(self) -> str:
        """The one entry that a fold would leave."""
        return folded(self.new.text, self.old)

    def published(self) -> dict[str, object]:
        """Return the JSON form."""
        return {
            "slug": self.old.slug,
            "into": self.new.slug,
            "foldable": not self.users,
            "reason": self.reason,
            "before": self.before,
            "after": None if self.users else self.after,
        }


def pairs(project: Project, diary: Diary) -> list[Pair]:
    """Return each explicit reversal of one decision by another."""
    reversals = list(_reversals(diary))
    if not reversals:  # git grep refuses to run without a pattern
        return []
    mentions = _mentions(project, diary, [old for old, _ in reversals])
    found = []
    for old, new in reversals:
        citing = [other.slug for other in diary.citing.get(old.key, ()) if other is not new]
        found.append(Pair(old, new, citing + mentions[old.key]))
    return found


def _reversals(diary: Diary) -> Iterator[tuple[Entry, Entry]]:
    for old in filter(_is_full_decision, diary.entries):
        new = diary.successor(old)
        if new and new is not old and _is_full_decision(new):
            yield old, new


def _is_full_decision(entry: Entry) -> bool:
    return entry.kind == "decision" and not entry.digest


def _mentions(project: Project, diary: Diary, entries: list[Entry]) -> dict[str, list[str]]:
    """Map each entry's key to the files, other than the two entry files, that use its slug."""
    names: dict[str, list[str]] = {entry.key: [] for entry in entries}
    # The session file may be ignored, and then git does not search it.
    texts = [
        (project.diary.session, diary.texts.get(project.diary.session, "")),
        *_matching_lines(project, entries),
    ]
    for name, text in texts:
        for word in re.findall(_WHOLE_SLUG, text.casefold()):
            if word in names:
                names[word].append(name)
    return {key: list(dict.fromkeys(found)) for key, found in names.items()}


def _matching_lines(project: Project, entries: list[Entry]) -> Iterator[tuple[str, str]]:
    """Yield each line outside the diary that holds one of the slugs, after its file's name."""
    slugs = "".join(f"{entry.slug}\n" for entry in entries)
    excluded = [f":(exclude){name}" for name in project.diary]
    # -I skips binary files, and `-f -` reads the slugs from standard input, however many they are.
    options = ("--null", "-I", "--ignore-case", "--fixed-strings", "--untracked", "-f", "-")
    _, output, _ = project.git.call("grep", *options, "--", ".", *excluded, stdin=slugs)
    for row in output.split("\n"):  # git ends a row with LF, whatever the line holds
        name, _, line = row.partition("\0")
        yield name, line
