"""What the statuses of ADRs mean: which supersedes which, and which are not in force."""

import re
from typing import NamedTuple

from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.adr_relations import Key, file_key, is_limited, relations
from memtoad_tools.importers.readers.adr_text import Adr
from memtoad_tools.importers.readers.status_words import (
    ENDINGS,
    SUPERSEDED_ABROAD,
    from_first_word,
    standing_of,
)
from memtoad_tools.importers.records import Record, break_circles

_UNKNOWN = "unknown status"
# Such a line is no status in itself.
_ONLY_RELATES = re.compile(r"super[sc]edes|replaces|amend|clarifie|refine|extend|relate", re.I)
_REPLACED = re.compile(rf"super[sc]eded|replaced|{SUPERSEDED_ABROAD}", re.I)
_NO_RECORD = re.compile(r"super[sc]eded[ -]by\W*(?:none|nothing|n/?a|null)?\W*$", re.I)


class _Replacement(NamedTuple):
    old: Record
    new: Record


def apply_statuses(adrs: list[Adr]) -> None:
    """Give each record its successor, retire those that ended without one, and mark the unsure."""
    by_key: dict[Key, Record] = {}
    for adr in reversed(adrs):  # where two share a key, the first one wins
        by_key[adr.title.casefold()] = adr.record
        by_key[file_key(adr.record.source)] = adr.record
        if adr.number is not None:
            by_key[adr.number] = adr.record
    partial = _link(adrs, by_key)
    kept_in_force = break_circles([adr.record for adr in adrs])
    for adr in adrs:
        _mark(adr, may_retire=adr.record not in kept_in_force)
    for old, new in partial:
        if not old.successor and not old.retired:
            old.text += f"\n\nChanged in part by ADR {new.source}; the rest stands."
            new.text += f"\n\nChanges a part of ADR {old.source}; the rest of that stands."
            old.remarks.append(f"{new.source} changes only a part of it, so it stays active")


def _link(adrs: list[Adr], by_key: dict[Key, Record]) -> list[_Replacement]:
    """Set the successors, and return the replacements that are only partial."""
    claimed = []  # unlike a record's own status, these yield to word that only a part is meant
    partial = []
    for adr in adrs:
        # A proposal to replace a decision has not replaced it yet.
        was_accepted = _standing(adr) in ("accepted", "superseded", "deprecated")
        for line in adr.status_lines + adr.linking_lines:
            for relation in relations(line):
                named = [by_key[key] for key in relation.keys if key in by_key]
                if not named:
                    adr.record.remarks.append("its status names an ADR that is not here")
                elif relation.other_is_newer and relation.is_partial:
                    partial.append(_Replacement(adr.record, named[0]))
                elif relation.other_is_newer and line in adr.status:
                    adr.record.successor = named[0]
                elif relation.other_is_newer:
                    claimed.append(_Replacement(adr.record, named[0]))
                elif was_accepted and relation.is_partial:
                    partial.append(_Replacement(named[0], adr.record))
                elif was_accepted:
                    claimed.append(_Replacement(named[0], adr.record))
    distinct = dict.fromkeys(pair for pair in partial if pair.old is not pair.new)
    for claim in claimed:
        if claim not in distinct and claim.old.successor is None:
            claim.old.successor = claim.new
    return list(distinct)


def _standing(adr: Adr) -> str:
    """Several lines are a status's history, so the furthest step counts."""
    steps = []
    for line in adr.status_lines:
        words = from_first_word(line)
        if not words or _ONLY_RELATES.match(words) or _NO_RECORD.match(words):
            continue
        standing = standing_of(line)
        if standing in ("superseded", None) and _is_partly_replaced(line):
            standing = "accepted"
        steps.append(standing)
    for furthest in (*ENDINGS, "accepted"):
        if furthest in steps:
            return furthest
    if not steps:  # many teams write a record only once they have decided
        return "accepted"
    return steps[0] or _UNKNOWN


def _is_partly_replaced(line: str) -> bool:
    says_replaced = standing_of(line) == "superseded" or _REPLACED.search(line)
    return bool(says_replaced) and is_limited(line)


def _mark(adr: Adr, *, may_retire: bool) -> None:
    record = adr.record
    standing = _standing(adr)
    if standing in ENDINGS:
        if may_retire and not record.successor:
            record.retired = standing
    elif standing != "accepted" and not record.successor:
        record.tags.append(standing.replace(" ", "-"))
        record.text = f"{standing.capitalize()}: {record.text}"
        record.remarks.append(f"marked as {standing}; retire it if it does not hold")
    if adr.status:
        distinct = dict.fromkeys(adr.status_lines)  # front matter often repeats the section
        record.text = paragraphs(record.text, "Status: " + "; ".join(distinct))
