"""What the statuses of ADRs mean: which supersedes which, and which are not in force."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from memtoad.text.dates import read_date
from memtoad.text.lines import cut
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.adr_text import Adr, leading_number
from memtoad_tools.importers.records import PENDING_TAGS, Record

_Key = str | int  # an ADR goes by its file name, its title and its number

_VERB = re.compile(
    r"(?P<partly>(?:partly|partially|in part|not) )?(?:"
    # A few words may come between, as in `Superseded on 2026-03-01 by`.
    r"(?P<newer>(?:super[sc]eded|replaced)[*_]*(?: [^\n\[]{0,30}?)?[ -]by\b)"
    r"|(?P<older>super[sc]edes|replaces)"
    # These replace nothing. They are found so that their targets do not go to the verb before.
    r"|amend(?:s|ed)|clarifie[sd]|refine[sd]|extend(?:s|ed)|relate[sd]|see also)",
    re.I,
)
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\](?:\([^()]*\))?")
_TARGET = re.compile(
    r"\[(?P<label>[^\[\]]*)\](?:\((?P<link>[^()]*)\))?"  # [2. Title](0002-title.md)
    r"|(?P<file>(?<![\w.-])[\w.-]+\.md)\b"  # 0002-title.md
    r"|(?:\badr[ _#-]*|^\W*|(?:,|\band) #?)(?P<number>\d{1,9})\b"  # ADR-2, or 2, 3 and 4
    r"(?![./-]\d|-[\w-]+\.md)",  # but not the start of a date or of a file name
    re.I,
)
_ENDED = re.compile(r"\W*(super[sc]eded|replaced|deprecated|rejected|withdrawn|obsolete)\b", re.I)
_PENDING = re.compile(rf"\W*({'|'.join(PENDING_TAGS)})\b", re.I)
_NEVER_ACCEPTED = re.compile(r"\W*(?:proposed|draft|rejected|withdrawn)\b", re.I)


@dataclass(frozen=True)
class _Supersession:
    """A status names another record, which may go by any of `keys`."""

    keys: list[_Key]
    other_is_newer: bool


def apply_statuses(adrs: list[Adr]) -> None:
    """Give each record its successor, retire those that ended without one, and mark proposals."""
    by_key: dict[_Key, Record] = {}
    for adr in reversed(adrs):  # where two share a key, the first one wins
        by_key[adr.title.casefold()] = adr.record
        by_key[_file_key(adr.record.source)] = adr.record
        if adr.number is not None:
            by_key[adr.number] = adr.record
    for adr in adrs:
        _link(adr, by_key)
    kept_in_force = _break_circles([adr.record for adr in adrs])
    for adr in adrs:
        _mark(adr, may_retire=adr.record not in kept_in_force)


def _link(adr: Adr, by_key: dict[_Key, Record]) -> None:
    # A proposal to replace a decision has not replaced it yet.
    accepted = not _NEVER_ACCEPTED.match(adr.status)
    for line in adr.status_lines:
        for supersession in _supersessions(line):
            named = [by_key[key] for key in supersession.keys if key in by_key]
            if not named:
                adr.record.remarks.append("its status names an ADR that is not here")
            elif supersession.other_is_newer:
                adr.record.successor = named[0]
            elif accepted and named[0].successor is None:
                named[0].successor = adr.record


def _supersessions(line: str) -> Iterator[_Supersession]:
    # A link's label is a title, which may hold any of the verbs. No verb reaches across a `[`.
    without_links = _MARKDOWN_LINK.sub(lambda link: "[" * len(link[0]), line)
    verbs = list(_VERB.finditer(without_links))
    clauses = cut(line, [verb.start() for verb in verbs])[1:]
    for verb, clause in zip(verbs, clauses, strict=True):
        if verb["partly"] or not (verb["newer"] or verb["older"]):
            continue
        for target in _TARGET.finditer(clause[len(verb[0]) :]):
            yield _Supersession(_keys(target), other_is_newer=bool(verb["newer"]))


def _keys(target: re.Match[str]) -> list[_Key]:
    """Return what a target may go by, the surest first."""
    file = _file_key(target["link"] or target["file"] or "")
    label = target["label"] or target["number"] or ""
    keys: list[_Key] = [name.casefold() for name in (file, label) if name]
    for name in (file, label):
        number = leading_number(name)
        if number is not None:
            keys.append(number)
    return keys


def _file_key(link: str) -> str:
    without_anchor = link.partition("#")[0]
    path = unquote(without_anchor).strip("<> ")
    return path.rpartition("/")[2].casefold()


def _break_circles(records: list[Record]) -> set[Record]:
    """Where records supersede each other in a circle, keep the latest in force. Return those."""
    kept = set()
    seen: set[Record] = set()
    for start in records:
        trail = []
        record: Record | None = start
        while record and record not in seen:
            seen.add(record)
            trail.append(record)
            record = record.successor
        if record and record in trail:  # and not in an earlier trail, which is sound already
            circle = trail[trail.index(record) :]
            latest = max(circle, key=lambda member: (read_date(member.date), member.source))
            latest.successor = None
            latest.remarks.append(
                "its supersession runs in a circle, so as the latest it stays in force"
            )
            kept.add(latest)
    return kept


def _mark(adr: Adr, *, may_retire: bool) -> None:
    record = adr.record
    ending = _ending(adr)
    if ending and may_retire and not record.successor:
        record.retired = ending
    elif pending := _PENDING.match(adr.status):
        record.tags.append(pending[1].lower())
        record.text = f"{pending[1].capitalize()}: {record.text}"
    if adr.status:
        distinct = dict.fromkeys(adr.status_lines)  # front matter often repeats the section
        record.text = paragraphs(record.text, "Status: " + "; ".join(distinct))


def _ending(adr: Adr) -> str:
    for line in adr.status_lines:
        if ended := _ENDED.match(line):
            return ended[1].lower()
    return ""
