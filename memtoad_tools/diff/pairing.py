"""Which entry of a later diary is which entry of an earlier one."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from memtoad.diary.model import Entry
from memtoad.text.lines import one_line
from memtoad_tools.folds import folded_into

# From the surest sign of being one entry to the weakest. A slug can be used twice by mistake.
_IDENTITIES: list[Callable[[Entry], Hashable]] = [
    lambda entry: (entry.key, entry.kind, one_line(entry.body)),
    lambda entry: entry.key,
    lambda entry: one_line(entry.statement) or entry.key,  # it was renamed, perhaps by hand
]


class Pair(NamedTuple):
    """One entry, at both ends of a range."""

    old: Entry
    new: Entry


class Pairing(NamedTuple):
    """Every entry of both diaries is in one of these lists."""

    pairs: list[Pair]
    only_old: list[Entry]
    only_new: list[Entry]


def pair_entries(before: list[Entry], after: list[Entry]) -> Pairing:
    """Pair entries wherever they stand in their files."""
    pairing = Pairing([], before, after)
    for identity in _IDENTITIES:
        pairing = _paired_by(identity, pairing)
    pairing = _paired_by_former_slug(pairing)
    pairing.pairs.sort(key=lambda pair: (pair.new.file, pair.new.line))
    return pairing


def _paired_by(identity: Callable[[Entry], Hashable], so_far: Pairing) -> Pairing:
    waiting: dict[Hashable, deque[Entry]] = defaultdict(deque)
    for old in so_far.only_old:
        waiting[identity(old)].append(old)
    found = []
    for new in so_far.only_new:
        if candidates := waiting[identity(new)]:
            found.append(Pair(candidates.popleft(), new))
    return _with_pairs(so_far, found)


def _paired_by_former_slug(so_far: Pairing) -> Pairing:
    """Find the entries that were renamed and reworded. History cannot be renamed."""
    waiting = {old.key: old for old in so_far.only_old if old.is_active}
    found = []
    for new in so_far.only_new:
        for slug in new.supersedes:
            old = waiting.get(slug.casefold())
            # A fold leaves a slug in the heading just as a rename does, but adds a paragraph too.
            if old and len(folded_into(new)) <= len(folded_into(old)):
                found.append(Pair(waiting.pop(old.key), new))
                break
    return _with_pairs(so_far, found)


def _with_pairs(so_far: Pairing, found: list[Pair]) -> Pairing:
    old_places = {(pair.old.file, pair.old.line) for pair in found}
    new_places = {(pair.new.file, pair.new.line) for pair in found}
    return Pairing(
        so_far.pairs + found,
        [old for old in so_far.only_old if (old.file, old.line) not in old_places],
        [new for new in so_far.only_new if (new.file, new.line) not in new_places],
    )
