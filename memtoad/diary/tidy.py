"""Finding reversed decisions that can be folded into their successors."""

from __future__ import annotations

import re
from typing import Any

from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.diary.write import compose
from memtoad.project import DECISIONS, DIARY_FILES, SESSION, Project


def pairs(project: Project, diary: Diary) -> list[dict[str, Any]]:
    """Return each explicit reversal, with its text before and after a fold."""
    reversals = [
        (old, new)
        for old in diary.entries
        if (new := diary.by_key.get((old.superseded_by or "").casefold())) is not None
        and new is not old
        and old.file == new.file == DECISIONS
        and not (old.digest or new.digest)
    ]
    mentions = _mentions(project, diary, [old for old, _ in reversals])
    found = []
    for old, new in reversals:
        users = [other.slug for other in diary.citing.get(old.key, ()) if other is not new]
        users += mentions.get(old.key, ())
        reason = f"{new.slug} reverses it, and nothing else refers to it"
        found.append(
            {
                "slug": old.slug,
                "into": new.slug,
                "foldable": not users,
                "reason": f"it is relied on by {', '.join(users)}" if users else reason,
                "before": f"{new.text}\n\n{old.text}",
                "after": None if users else compose.folded(new.text, old, None),
            }
        )
    return found


def _mentions(project: Project, diary: Diary, entries: list[Entry]) -> dict[str, list[str]]:
    """Map keys to the files, other than the two entry files, that use the slug."""
    if not entries:
        return {}
    slugs = "".join(f"{entry.slug}\n" for entry in entries)
    others = [f":(exclude){name}" for name in DIARY_FILES]
    options = ("-z", "-I", "-i", "-F", "--untracked", "-f", "-")
    output = project.git.call("grep", *options, "--", ".", *others, stdin=slugs)[1]
    lines = [line.partition("\0")[::2] for line in output.split("\n")]
    keys = {entry.key for entry in entries}
    found: dict[str, dict[str, None]] = {}
    for name, text in [(SESSION, diary.texts.get(SESSION, "")), *lines]:
        for word in keys.intersection(re.findall(r"\w(?:[\w.-]*\w)?", text.casefold())):
            found.setdefault(word, {})[name] = None
    return {key: list(names) for key, names in found.items()}
