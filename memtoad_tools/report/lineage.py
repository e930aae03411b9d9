"""Which decisions replaced which."""

import graphlib
from collections import defaultdict
from dataclasses import dataclass, field

from memtoad.diary.model import Entry, replaced_keys
from memtoad.diary.store import Diary
from memtoad.text.dates import UNDATED, Date
from memtoad_tools.folds import folded_into


@dataclass(eq=False)
class Step:
    """A decision within a chain. One that was folded or renamed lives on in another's `entry`."""

    slug: str
    day: Date
    entry: Entry
    folded: bool = False
    maybe_renamed: bool = False  # only a heading has its slug, as after a rename or a fold by hand
    successors: list["Step"] = field(default_factory=list)

    @property
    def in_force(self) -> bool:
        """Whether it is a rule today."""
        return self.entry.is_active and not self.folded


@dataclass(frozen=True)
class Chain:
    """Steps that are connected. Each comes before its successors, unless they form a circle."""

    steps: list[Step]
    circular: bool

    def prominence(self) -> tuple[bool, Date]:
        """A review may rename dozens of entries, which must not hide the real replacements."""
        decisions = [step for step in self.steps if not step.maybe_renamed]
        return len(decisions) > 1, max(step.day for step in self.steps)


def chains(diary: Diary) -> list[Chain]:
    """Return the chains that hold a decision. The one that changed last comes first."""
    steps = _steps(diary)
    for key, step in steps.items():
        if step.folded:
            continue
        for replaced in replaced_keys(step.entry):
            _connect(steps.get(replaced), step)
        successor = (step.entry.superseded_by or "").casefold()
        if successor != key:
            _connect(step, steps.get(successor))
    found = []
    for group in _connected(list(steps.values())):
        if any(step.entry.kind == "decision" for step in group):
            found.append(_in_order(group))
    return sorted(found, key=Chain.prominence, reverse=True)


def _steps(diary: Diary) -> dict[str, Step]:
    steps = {}
    for entry in diary.entries:
        if diary.by_key[entry.key] is entry:
            steps[entry.key] = Step(entry.slug, entry.day, entry)
    for entry in diary.entries:
        days = folded_into(entry)
        for slug in entry.supersedes:
            day = days.get(slug, UNDATED)
            former = Step(slug, day, entry, folded=True, maybe_renamed=slug not in days)
            steps.setdefault(slug.casefold(), former)
    return steps


def _connect(old: Step | None, new: Step | None) -> None:
    """A slug may name no entry, and both entries may record the same replacement."""
    if old and new and new not in old.successors:
        old.successors.append(new)


def _connected(steps: list[Step]) -> list[list[Step]]:
    """Group the steps that replace one another, and drop those that stand alone."""
    neighbours = defaultdict(list)
    for step in steps:
        for successor in step.successors:
            neighbours[step].append(successor)
            neighbours[successor].append(step)
    groups = []
    seen = set()
    for start in neighbours:
        if start in seen:
            continue
        seen.add(start)
        group = [start]
        for step in group:  # which grows as it is walked
            for other in neighbours[step]:
                if other not in seen:
                    seen.add(other)
                    group.append(other)
        groups.append(group)
    return groups


def _in_order(group: list[Step]) -> Chain:
    """Dates alone cannot give the order, since most are only a month."""
    by_date = sorted(group, key=lambda step: step.day)
    sorter = graphlib.TopologicalSorter[Step](dict.fromkeys(by_date, ()))
    for step in by_date:
        for successor in step.successors:
            sorter.add(successor, step)
    try:
        return Chain(list(sorter.static_order()), circular=False)
    except graphlib.CycleError:
        return Chain(by_date, circular=True)
