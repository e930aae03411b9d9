"""Adding up what the engine has counted."""

import contextlib
import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, PositiveInt, TypeAdapter, ValidationError

from memtoad import files
from memtoad.counts import EntryUse, count_files
from memtoad.diary.model import Entry
from memtoad.diary.store import Diary
from memtoad.project import Project


class _Count(NamedTuple):
    time: Annotated[int, Field(gt=0, lt=2**33)]  # seconds, within what any platform can date
    what: EntryUse | Literal["denied", "characters"]
    subject: str  # an entry's slug, or for characters a session's id
    amount: PositiveInt


_COUNT = TypeAdapter(_Count)


@dataclass
class SessionCost:
    """What the hooks put before the model in one session, its subagents included."""

    id: str
    started: datetime.date
    characters: int = 0


@dataclass
class Stats:
    """What the memory did in a clone. The entries' counters go by slug."""

    since: datetime.date | None = None  # None until something is counted
    offered: Counter[str] = field(default_factory=Counter)
    opened: Counter[str] = field(default_factory=Counter)
    fired: Counter[str] = field(default_factory=Counter)
    commits_denied: int = 0
    sessions: dict[str, SessionCost] = field(default_factory=dict)  # by id, the oldest first

    def uses(self) -> Counter[str]:
        """Return how often each entry was offered, opened or enforced."""
        return self.offered + self.opened + self.fired

    def never_used(self, diary: Diary) -> list[Entry]:
        """Return the active entries that have no count."""
        uses = self.uses()
        return [entry for entry in diary.entries if entry.is_active and entry.slug not in uses]


def read_stats(project: Project, diary: Diary) -> Stats:
    """Add up a clone's counts. An entry that was renamed keeps those of its old slug."""
    stats = Stats()
    by_entry = {"offered": stats.offered, "opened": stats.opened, "fired": stats.fired}
    for count in _counts(project):
        day = datetime.date.fromtimestamp(count.time)
        stats.since = min(day, stats.since or day)
        if count.what == "characters":
            session = stats.sessions.setdefault(count.subject, SessionCost(count.subject, day))
            session.characters += count.amount
        elif count.what == "denied":
            stats.commits_denied += count.amount
        else:
            entry = diary.by_key.get(count.subject.casefold())
            slug = entry.slug if entry else count.subject  # it may be on another branch
            by_entry[count.what][slug] += count.amount
    return stats


def _counts(project: Project) -> Iterator[_Count]:
    for path in count_files(project):
        for line in (files.read_bytes(path) or b"").splitlines():
            with contextlib.suppress(ValidationError):  # a killed hook may leave half a line
                yield _COUNT.validate_json(line)
