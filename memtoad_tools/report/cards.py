"""What the page says about each entry."""

from dataclasses import dataclass
from functools import cached_property

from memtoad.diary.model import Entry
from memtoad.diary.read.fields import PROSE_FIELDS, labels, name_of
from memtoad.diary.read.links import cited_files, fixed_starts
from memtoad.diary.stale.marks import Gone
from memtoad.diary.store import Diary
from memtoad.guards.guard import Budget, active_guards, command_guards, try_hard_lines
from memtoad.recall.paths import Claim, claims
from memtoad.text import globs, markdown
from memtoad.text.lines import cut
from memtoad_tools.stats import Stats


@dataclass(frozen=True)
class Card:
    """An entry, and how it is doing. Only an active one is enforced, stale or unused."""

    entry: Entry
    enforced: bool
    guard_fault: str  # why a pattern that the entry has blocks nothing
    stale: list[Gone]
    unused: bool  # never true while nothing has been counted

    @property
    def prose(self) -> str:
        """The body without its short fields, which markdown would garble and the page lists."""
        body = self.entry.body
        masked = markdown.mask(body)
        found = labels(masked)
        starts = [label.start() for label in found]
        lead, *pieces = cut(body, starts)
        paragraphs = [lead]
        for label, piece in zip(found, pieces, strict=True):
            name = name_of(label)
            if name not in PROSE_FIELDS and getattr(self.entry, name.replace(" ", "_")):
                _, _, following = piece.partition("\n\n")
                paragraphs.append(following)
            else:
                paragraphs.append(piece)
        return "\n\n".join(paragraphs)

    @cached_property
    def claims(self) -> list[Claim]:
        """The paths that the entry is about."""
        return claims(self.entry.applies_to, cited_files(self.entry.body))

    @property
    def script_claims(self) -> list[dict[str, object]]:
        """The same, as resources/paths.js reads them."""
        found: list[dict[str, object]] = []
        for claim in self.claims:
            exclusions = []
            for exclusion in claim.exclusions:
                exclusions += globs.expand_braces(exclusion.removeprefix("!"))
            found.append(claim._replace(exclusions=exclusions)._asdict())
        return found


def cards(diary: Diary, stats: Stats, marks: dict[str, list[Gone]]) -> list[Card]:
    """Return a card for each entry: the active ones, then history, each with the newest first."""
    enforced, faults = _guards(diary, marks)
    unused = set()
    if stats.since:
        unused = {entry.key for entry in stats.never_used(diary)}
    found = []
    for entry in sorted(diary.entries, key=lambda e: (e.is_active, e.day), reverse=True):
        if not entry.is_active:
            found.append(Card(entry, enforced=False, guard_fault="", stale=[], unused=False))
            continue
        card = Card(
            entry,
            enforced=entry.slug in enforced,
            guard_fault=faults.get(entry.slug, ""),
            stale=marks.get(entry.key, []),
            unused=entry.key in unused,
        )
        found.append(card)
    return found


def _guards(diary: Diary, marks: dict[str, list[Gone]]) -> tuple[set[str], dict[str, str]]:
    """Return the slugs that have a working guard, and what is wrong with the other guards."""
    on_lines = active_guards(diary.entries)
    guards = on_lines + command_guards(diary.entries)
    try_hard_lines(guards, Budget())
    for guard in on_lines:
        if not guard.applies_to:
            guard.problem = "guards nothing, since the entry applies to no file."
        elif _all_gone(guard.applies_to, marks.get(guard.slug.casefold(), [])):
            guard.problem = "guards nothing, since the files that it applies to are gone."
    working = {guard.slug for guard in guards if not guard.problem}
    faults = {guard.slug: guard.complaint() for guard in guards if guard.problem}
    return working, faults


def _all_gone(applies_to: list[str], gone: list[Gone]) -> bool:
    """A guard may wait for files that are yet to come, so only a stale mark counts against it."""
    lost = {one.cited.rstrip("/") for one in gone}
    included = [pattern for pattern in applies_to if not pattern.startswith("!")]
    emptied = [start for start in fixed_starts(included) if start.rstrip("/") in lost]
    return bool(emptied) and len(emptied) == len(included)
