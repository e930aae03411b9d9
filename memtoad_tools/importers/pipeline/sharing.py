"""Placing another diary's entries. Unlike other records, they have slugs that others refer to."""

import re
from collections.abc import Iterator
from itertools import count

from memtoad.diary.model import Entry
from memtoad.diary.read.links import SLUG
from memtoad.diary.write.compose import SHORT_FIELDS
from memtoad.diary.write.identity import normalised
from memtoad.text import markdown
from memtoad.text.dates import find_date, read_date
from memtoad.text.words import STOPWORDS, words
from memtoad_tools.folds import folded_into
from memtoad_tools.importers.pipeline.import_batch import BatchEntry, ImportBatch
from memtoad_tools.importers.pipeline.ledger import Ledger
from memtoad_tools.importers.pipeline.lookup import DiaryLookup
from memtoad_tools.importers.pipeline.preparation import draft_entry
from memtoad_tools.importers.records import Record

_ARROW = r"(?:→|->)\s*"
# One slug after an arrow, or a list of them up to a closing bracket.
_REFERENCE = re.compile(rf"{_ARROW}[`*]*{SLUG}(?:(?:[`*]*,\s*(?:→\s*)?`?{SLUG})+(?=[`*]*\)))?")
_REPLACE_ADVICE = "--replace takes the source's"


class Sharing:
    """Fills a batch with one diary's entries. With `replace`, the source wins."""

    def __init__(
        self, batch: ImportBatch, lookup: DiaryLookup, ledger: Ledger, *, replace: bool
    ) -> None:
        self._batch = batch
        self._lookup = lookup
        self._ledger = ledger
        self._replace = replace
        self._here: dict[Record, Entry] = {}  # the entry that stands for a record, old or new
        self._by_wording = {_wording(entry): entry for entry in lookup.by_key.values()}
        self._by_opening = {_opening(entry): entry for entry in lookup.by_key.values()}
        self._new: set[Record] = set()
        self._by_key: dict[str, Record] = {}  # by the keys that they have in the source

    def place(self, records: list[Record]) -> None:
        """Settle the records. Each gets its slug first, so that references can follow it."""
        sources = {record: record.original for record in records if record.original}
        for record, source in sources.items():
            self._by_key.setdefault(source.key, record)
            if old := self._earlier_copy(record, source):
                self._here[record] = old
        for record, source in sources.items():
            for slug in source.supersedes:
                self._by_key.setdefault(slug.casefold(), record)
        # Of two entries that say the same only the first comes, so that must not be history.
        wanted = [record for record in sources if record.outcome is None]
        for record in sorted(wanted, key=lambda record: not sources[record].is_active):
            if record not in self._here:
                self._name(record, sources[record])
        for record in wanted:
            if record.outcome is None:
                self._settle(record, sources[record])

    def _earlier_copy(self, record: Record, source: Entry) -> Entry | None:
        """Return the entry that an earlier import made of `source`, however it changed since."""
        known = self._lookup.by_key
        if self._ledger.stands(record.address, known):
            return known.get(self._ledger.key_of(record.address))
        slugs = list(self._slugs_given(source))
        # An unchanged copy comes before a rule that only resembles it.
        slugs.sort(key=lambda slug: known[slug].statement != source.statement)
        for slug in slugs:
            old = known[slug]
            if slug in folded_into(old) or _is_version_of(source, old):
                return old
        if source.slug in self._by_opening:
            return self._by_opening[source.slug]
        same = self._by_wording.get(_wording(draft_entry(record, source.slug)))
        return same if same and same.day == source.day and same.tags == source.tags else None

    def _slugs_given(self, source: Entry) -> Iterator[str]:
        renamed_from = [slug for slug in source.supersedes if slug not in folded_into(source)]
        for slug in map(str.casefold, (source.slug, *renamed_from)):
            for number in count(1):
                numbered = f"{slug}-{number}" if number > 1 else slug
                if numbered not in self._lookup.by_key:
                    break
                yield numbered

    def _name(self, record: Record, source: Entry) -> None:
        draft = draft_entry(record, self._lookup.free_slug(record.slug or "entry"))
        twin = self._lookup.saying_the_same(draft)
        if twin and "status" not in draft.tags and _has_fields_of(twin, draft):
            record.name = twin.slug
            record.settle("already_there", f"it says the same as {source.slug}")
            if source.is_active:  # or the entry that reverses it would reverse our own rule
                self._here[record] = twin
        elif not self._replace and self._ledger.stands(record.address, self._lookup.by_key):
            reason = "it was imported before, and removed since"
            record.settle("skipped", f"{reason}; --replace brings it back")
        else:
            if draft.slug != record.slug:
                record.remarks.append(f"the slug {source.slug} was taken")
            self._lookup.add(draft)
            self._here[record] = draft
            self._new.add(record)

    def _settle(self, record: Record, source: Entry) -> None:
        here = self._here[record]
        record.name = here.slug
        record.text = self._relinked(record.text, record)
        record.why = self._relinked(record.why, record)
        if record in self._new:
            self._batch.entries.append(BatchEntry.of(record, here))
            self._ledger.note_entry(record, here.key)
            self._ledger.written.append(record.address)
            record.settle("added")
        elif not here.is_active:
            record.settle("already_there", f"it is {here.status} here" if source.is_active else "")
            return
        elif source.key in folded_into(here):
            record.settle("already_there", "it was folded into that entry")
            return
        elif _content(draft_entry(record, here.slug)) == _content(here):
            record.settle("already_there")
        elif self._replace and not here.digest and here.kind == source.kind:
            self._batch.entries.append(BatchEntry.of(record, here, replace=True))
            record.settle("updated", "replaced by the source's version")
        else:
            record.settle("skipped", f"it was changed here or in the source; {_REPLACE_ADVICE}")
        if not source.is_active:
            self._end(record, source, here)
        for slug in folded_into(source):
            if (old := self._lookup.by_key.get(slug)) and old.key == slug and old.is_active:
                record.remarks.append(f"the source folded {slug} into it, which is active here")

    def _end(self, record: Record, source: Entry, here: Entry) -> None:
        """Make an entry history, as it is in the source."""
        is_new = record in self._new
        successor = self._by_key.get((source.superseded_by or "").casefold())
        newer = self._here.get(successor) if successor else None
        theirs = successor.original if successor else None
        label = f"superseded by {newer.slug}" if newer else "superseded"
        if theirs and successor in self._new and source.key in map(str.casefold, theirs.reverses):
            record.settle("added" if is_new else "updated", label)  # `save` reads the successor
            if source.retired is None:
                return
        if not is_new and (not self._replace or here.digest):
            record.settle("skipped", f"the source has since {source.status} it; {_REPLACE_ADVICE}")
            return
        holds = source.retired is None and theirs and theirs.is_active
        # `save` would refuse a successor that is history itself.
        if not (holds and newer and self._batch.supersede(newer, here)):
            when, reason = _retirement(source)
            self._batch.retirements.append((here.slug, reason, read_date(when)))
            label = f"retired: {reason}" if reason else "retired"
        record.settle("added" if is_new else "updated", label)

    def _relinked(self, text: str, record: Record) -> str:
        """Point references at the slugs here. One to an entry that does not come loses its arrow.

        Left as it is, it would dangle, or reverse an unrelated entry that has the same slug.
        """
        for found in reversed(list(_REFERENCE.finditer(markdown.mask(text)))):
            slugs = re.findall(SLUG, found[0])
            targets = [self._target(slug, record) for slug in slugs]
            if targets != slugs:
                opening = "`" if found[0].count("`") % 2 else ""  # the closing one follows
                parts = [
                    f"→ {target}" if target else slug
                    for slug, target in zip(slugs, targets, strict=True)
                ]
                parts[-1] = re.sub(r"\S+$", rf"{opening}\g<0>", parts[-1])
                text = text[: found.start()] + "; ".join(parts) + text[found.end() :]
        return text

    def _target(self, slug: str, citing: Record) -> str | None:
        cited = self._by_key.get(slug.casefold())
        if cited is None:  # most arrows are prose
            reverses = citing.original.reverses if citing.original else []
            return None if slug in reverses else slug
        here = self._here.get(cited)
        if here is None:
            return None
        return slug if here.key == slug.casefold() else here.slug


def _opening(entry: Entry) -> str:
    """Release 1.1 took a diary for a plain log. Each statement opens with the heading it had."""
    return entry.statement.partition("\n")[0].partition(" (")[0]


def _wording(entry: Entry) -> str:
    """References are left out, as they follow the slugs that each diary has."""
    return normalised(_REFERENCE.sub("", f"{entry.kind} {entry.statement} {entry.why}"))


def _is_version_of(source: Entry, old: Entry) -> bool:
    """Tell an edited copy from another rule under the same slug, where no ledger knows."""
    if normalised(source.statement) == normalised(old.statement):
        return True
    if source.day and source.day != old.day:
        return False
    if source.why and normalised(source.why) == normalised(old.why):
        return True
    theirs, ours = _telling_words(source), _telling_words(old)
    return 2 * len(theirs & ours) > min(len(theirs), len(ours))


def _telling_words(entry: Entry) -> set[str]:
    return set(words(f"{entry.statement} {entry.why} {entry.when}")) - STOPWORDS


def _has_fields_of(twin: Entry, draft: Entry) -> bool:
    names = [field.name for field in SHORT_FIELDS if field.distinguishes]
    return all(getattr(draft, name) in ("", [], getattr(twin, name)) for name in names)


def _content(entry: Entry) -> list[object]:
    """Whether a reference kept its arrow depends on the tags that were asked for at the time."""
    prose = [re.sub(rf"{_ARROW}|[,;`]", "", text) for text in (entry.statement, entry.why)]
    return [*map(normalised, prose), *(getattr(entry, field.name) for field in SHORT_FIELDS)]


def _retirement(source: Entry) -> tuple[str, str]:
    """Return the date and the reason with which to retire an entry that is history."""
    if source.retired is None:
        return "", f"superseded by {source.superseded_by or 'another entry'} in the source"
    date = find_date(source.retired)
    if date and source.retired.startswith(date[0]) and read_date(date[0]).month:
        return date[0], source.retired.removeprefix(date[0]).lstrip(" :")
    return "", source.retired
