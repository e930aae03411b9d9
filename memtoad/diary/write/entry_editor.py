"""Applying a batch to the decisions and lessons."""

from __future__ import annotations

import hashlib
from functools import cached_property
from typing import Any

from memtoad.diary.model import ENTRY_FILES, Entry
from memtoad.diary.read.entries import parse_entry
from memtoad.diary.store import Diary
from memtoad.diary.write import compose
from memtoad.diary.write.batch import Batch, require_entry_size
from memtoad.diary.write.changes import Draft
from memtoad.diary.write.entry_file import EntryFile
from memtoad.diary.write.identity import normalised, status_slug
from memtoad.diary.write.near_duplicates import NearDuplicates
from memtoad.diary.write.report import Report
from memtoad.errors import MemtoadError
from memtoad.text import dates, markdown
from memtoad.text.lines import one_line, with_newline
from memtoad.text.secrets import mark_secrets

_OPTIONAL = ("when", "applies_to", "forbid", "tags")


def needs_why(entry: Entry) -> bool:
    """Facts, statuses, the profile, digests and history are complete without a reason."""
    exempt = entry.digest or entry.key == "project-profile" or {"fact", "status"} & set(entry.tags)
    return entry.status == "active" and not entry.why and not exempt


class EntryEditor:
    """Collects changes to the two entry files, and writes nothing."""

    def __init__(self, diary: Diary, report: Report, *, allow_secrets: bool = False) -> None:
        self._diary = diary
        self._report = report
        self._allow_secrets = allow_secrets
        self._files = {
            kind: EntryFile(kind, diary.texts.get(name, ""), diary.entries)
            for kind, name in ENTRY_FILES.items()
        }
        self._by_text: dict[tuple[str, str], list[Entry]] = {}
        for entry in diary.entries:
            self._by_text.setdefault(_identity(entry), []).append(entry)

    @cached_property
    def _twins(self) -> NearDuplicates:
        twins = NearDuplicates()
        for entry in reversed(self._diary.entries):
            if entry.status == "active":
                twins.add(entry.slug, entry.statement)
        return twins

    def apply(self, batch: Batch) -> None:
        """Take in every part of the batch that concerns entries."""
        reversals = []
        for at, kind, fields in _wanted_entries(batch):
            entry = self._put(at, kind, fields)
            if entry and "reverses" in fields:
                reversals.append((at, entry, fields["reverses"]))
            elif entry:  # prose that says so has the same effect, so it is reported the same way
                known = (s for s in entry.reverses if s.casefold() in self._diary.by_key)
                reversals += [(at, entry, slug) for slug in known if slug != entry.slug]
        for at, entry, slug in reversals:  # afterwards, so the order in a batch does not matter
            self._supersede(at, self._diary.get(slug), entry)
        for index, fields in enumerate(batch.get("retire", ())):
            self._retire(f"retire[{index}]", fields)
        for index, fields in enumerate(batch.get("fold", ())):
            self._fold(f"fold[{index}]", fields)

    def _put(self, at: str, kind: str, fields: dict[str, Any]) -> Entry | None:
        named = self._diary.by_key.get(fields.get("slug", "").casefold())
        if named and fields.get("replace") and named.key == fields["slug"].casefold():
            return self._replace(at, named, kind, fields)
        day = dates.read_date(fields["date"]) if "date" in fields else dates.today().without_day()
        body = self._marked(_body(kind, fields))
        require_entry_size(body, at)
        slug = fields.get("slug") or self._free_slug(fields["text"], body)
        text = f"## {slug} ({day.spelled()})\n\n{body}"
        entry = parse_entry(kind, text)
        same = [old for old in self._by_text.get(_identity(entry), ()) if _repeats(entry, old)]
        if named and named not in same:
            raise MemtoadError(
                "slug_exists",
                f"{at}: '{slug}' already exists with different text ({named.file}:{named.line}). "
                'Choose another slug, or add "replace": true to rewrite it.',
            )
        if "slug" in fields and not named:  # a new name for old history brings it back into force
            same = [old for old in same if old.status == "active"]
        if same:
            self._repeat(at, entry, named or same[0])
            return None
        self._warn(entry)
        self._files[kind].add(entry)
        self._diary.by_key[entry.key] = entry
        self._by_text.setdefault(_identity(entry), []).append(entry)
        self._report.record(at, slug, "added")
        return entry

    def _marked(self, text: str) -> str:
        return mark_secrets(text) if self._allow_secrets else text

    def _free_slug(self, text: str, body: str) -> str:
        slug = compose.derive_slug(text)
        while slug in self._diary.by_key:
            slug += "-" + hashlib.sha256(body.encode()).hexdigest()[:4]
        return slug

    def _repeat(self, at: str, entry: Entry, old: Entry) -> None:
        known = {tag.casefold() for tag in old.tags}
        tags = [tag for tag in entry.tags if tag.casefold() not in known]
        if tags and not old.digest:
            self._rewrite(old, self._marked(compose.with_tags(self._content(old), tags)))
            old.tags.extend(tags)
            self._report.record(at, old.slug, "updated", "already recorded; its tags were added")
        else:
            state = "" if old.status == "active" else f", and {old.status}"
            self._report.record(at, old.slug, "skipped", f"already recorded{state}")

    def _warn(self, entry: Entry) -> None:
        if needs_why(entry):
            self._report.warnings.append(f"{entry.slug} has no Why.")
        if entry.forbid and not entry.applies_to:
            self._report.warnings.append(f"{entry.slug} guards nothing until it has applies_to.")
        if not entry.reverses and (twin := self._twins.find(entry.statement)):
            self._report.warnings.append(f"{entry.slug} is close to {twin}; is one of them enough?")
        self._twins.add(entry.slug, entry.statement)

    def _replace(self, at: str, old: Entry, kind: str, fields: dict[str, Any]) -> Entry | None:
        if old.kind != kind:
            raise MemtoadError(
                "slug_exists", f"{at}: '{old.slug}' is a {old.kind}. Choose another slug."
            )
        kept = {name: getattr(old, name) for name in _OPTIONAL}
        kept["reverses"] = next(iter(old.reverses), None)
        body = self._marked(_body(kind, {**kept, **fields}))
        require_entry_size(body, at)
        heading, old_body = markdown.split_heading(self._content(old))
        newer = parse_entry(kind, f"{heading}\n\n{body}")
        redated = "date" in fields and dates.read_date(fields["date"]) != newer.day
        if with_newline(old_body).strip() == body and not redated:
            self._report.record(at, old.slug, "skipped", "already recorded")
            return None
        if redated and newer.date:
            date = dates.read_date(fields["date"]).spelled()
            heading = date.join(heading.rsplit(newer.date, 1))
        self._rewrite(old, f"{heading}\n\n{body}")
        if needs_why(newer):
            self._report.warnings.append(f"{old.slug} has no Why.")
        self._report.record(at, old.slug, "updated", "replaced")
        return old

    def _supersede(self, at: str, old: Entry, new: Entry) -> None:
        if old is new:
            raise MemtoadError("invalid_batch", f"{at} reverses itself. Name the older entry.")
        if old.superseded_by and old.superseded_by.casefold() != new.key:
            self._report.warnings.append(
                f"{old.slug} was already superseded by {old.superseded_by}, "
                f"which {new.slug} may have to reverse instead."
            )
        elif not old.digest and not self._is_labelled(old):
            label = f"; superseded by {new.slug}"
            self._rewrite(old, compose.with_label(self._content(old), label))
            self._diary.by_key[old.key] = old._replace(superseded_by=new.slug)
            self._report.record(f"{at}.reverses", old.slug, "updated", label[2:])

    def _retire(self, at: str, fields: dict[str, Any]) -> None:
        entry = self._diary.get(fields["slug"])
        if entry.key != fields["slug"].casefold():
            self._report.record(at, fields["slug"], "skipped", f"superseded by {entry.slug}")
        elif entry.retired is not None:
            self._report.record(at, entry.slug, "skipped", "already retired")
        else:
            day = dates.read_date(fields.get("date", "")) or dates.today()
            reason = one_line(fields.get("reason", "")).translate({40: "[", 41: "]"})
            retired = f"{dates.MONTHS[day.month - 1][:3]} {day.year}"
            self._diary.by_key[entry.key] = entry._replace(retired=retired)
            label = f"; retired {retired}" + (f": {reason}" if reason else "")
            heading, body = markdown.split_heading(compose.with_label(self._content(entry), label))
            self._rewrite(entry, self._marked(heading) + body)
            self._report.record(at, entry.slug, "updated", "retired")

    def _fold(self, at: str, fields: dict[str, Any]) -> None:
        old, new = self._diary.get(fields["slug"]), self._diary.get(fields["into"])
        if old is new:
            self._report.record(at, fields["slug"], "skipped", "already folded")
            return
        if (old.superseded_by or "").casefold() != new.key or old.kind != new.kind:
            raise MemtoadError(
                "not_reversed",
                f"{at}: {new.slug} does not reverse {old.slug}. `tidy` lists the pairs to fold.",
            )
        latest = parse_entry(old.kind, self._content(old))  # an earlier fold may have added to it
        content = compose.folded(self._content(new), latest, fields.get("clause"))
        require_entry_size(content, at)
        self._rewrite(new, self._marked(content))
        self._rewrite(old, "")
        self._diary.by_key.update((s.casefold(), new) for s in (old.slug, *latest.supersedes))
        self._report.record(at, new.slug, "updated", f"{old.slug} was folded into it")

    def _is_labelled(self, entry: Entry) -> bool:
        heading = parse_entry(entry.kind, markdown.split_heading(self._content(entry))[0])
        return heading.status == "superseded" or bool(heading.superseded_by)

    def _content(self, entry: Entry) -> str:
        return self._files[entry.kind].content(entry)

    def _rewrite(self, entry: Entry, content: str) -> None:
        self._files[entry.kind].rewrite(entry, content)

    def texts(self) -> dict[str, str]:
        """Return the new text of each file that changed."""
        return {file.name: file.text() for file in self._files.values() if file.changed}


def _wanted_entries(batch: Batch) -> list[tuple[str, str, dict[str, Any]]]:
    wanted = [(f"decisions[{i}]", "decision", d) for i, d in enumerate(batch.get("decisions", ()))]
    for index, lesson in enumerate(batch.get("lessons", ())):
        wanted.append((f"lessons[{index}]", "lesson", {**lesson, "text": lesson["rule"]}))
    for index, entity in enumerate(batch.get("entities", ())):
        name, at = entity["name"].strip(), f"entities[{index}]"
        dated = {"date": entity["date"]} if "date" in entity else {}
        if "status" in entity:
            status = {"text": entity["status"], "tags": [name, "status"], "replace": True, **dated}
            wanted.append((f"{at}.status", "decision", {"slug": status_slug(name), **status}))
        for number, fact in enumerate(entity.get("facts", ())):
            fields = {"text": fact, "tags": [name, "fact"], **dated}
            wanted.append((f"{at}.facts[{number}]", "decision", fields))
    return wanted


def _identity(entry: Entry) -> tuple[str, str]:
    """A status belongs to one entity, however many others say the same."""
    is_status = "status" in entry.tags and entry.slug == status_slug(entry.tags[0])
    return entry.slug if is_status else entry.kind, normalised(entry.statement)


def _repeats(new: Entry, old: Entry) -> bool:
    reversed_too = {s.casefold() for s in (*old.reverses, *old.supersedes)}
    if any(slug.casefold() not in reversed_too for slug in new.reverses):
        return False
    for name in ("when", "applies_to", "forbid"):
        if getattr(new, name) and getattr(new, name) != getattr(old, name):
            return False
    return normalised(new.why) in normalised(old.why)


def _body(kind: Any, fields: dict[str, Any]) -> str:
    known = {name: fields[name] for name in Draft._fields if name in fields}
    return compose.entry_body(Draft(kind, **known))
