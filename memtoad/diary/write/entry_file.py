"""Where entries sit in their files while a batch changes them, so that nothing else moves."""

from __future__ import annotations

import re
import zlib

from memtoad.diary.model import Entry, Kind, entry_files, successors, with_successor
from memtoad.diary.read.entries import (
    by_key,
    entries_in,
    entry_content,
    is_entry,
    parse_entry,
)
from memtoad.diary.read.headings import read_heading, shared_days
from memtoad.diary.read.starter import without_starter
from memtoad.diary.slugs import SPREAD_AT_ONCE, SPREAD_PLACES
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.lines import blank_line_after, newline_of, with_newline

SEPARATOR = "\n\n---\n\n"
_BLANK: dict[Kind, str] = {
    "decision": "# Architectural Decisions\n",
    "lesson": "# Lessons Learned\n",
}
_TITLE_OR_RULE = re.compile(r"(?m)^(?:# |-{3,}[ \t]*\r?$)")


class Slot:
    """An entry's place in its file, and the only holder of its current text.

    `content` is what an edit may replace, and is empty once the entry is taken out. `rest` is what
    follows it, up to the next heading.
    """

    def __init__(self, kind: Kind, content: str, rest: str = "", *, digest: bool = False) -> None:
        self.kind = kind
        self.content = content
        self.rest = rest
        self.digest = digest
        self.shared_days: set[str] = set()  # of its file

    def read(self) -> Entry:
        """Read the entry as it stands. The result is not kept, so it cannot go stale."""
        text = entry_content(self.content + self.rest)
        return parse_entry(self.kind, text, digest=self.digest, shared=self.shared_days)

    def editable(self) -> str:
        """Return the content, in order to change it."""
        if self.digest:
            raise MemtoadError(
                "digest",
                f"{self.read().slug} is a digest whose full text is in a memstore/ folder. "
                "Change it there.",
            )
        return self.content

    def text(self) -> str:
        """Return what the file holds here. An entry that is taken out takes its rule along."""
        if self.content:
            return self.content + self.rest
        if markdown.without_gap(self.rest):
            return self.rest.lstrip("\r\n")
        return ""


class EntryFile:
    """The decisions or the lessons, as text that can be edited entry by entry."""

    def __init__(self, kind: Kind, name: str, text: str) -> None:
        self.name = name
        self.slots: list[Slot] = []  # the entries that it had, in file order, with the digests
        self.changed = False
        self._newline = newline_of(text)
        self._added: list[tuple[Entry, Slot]] = []
        preamble, *sections = markdown.sections(without_starter(text or _BLANK[kind]))
        self._layout: list[Slot | str] = [preamble]  # a digest region is plain text here
        shared = shared_days(sections)
        for section in sections:
            if is_entry(section):
                content = _own_text(section)
                self.slots.append(Slot(kind, content, section[len(content) :]))
                self.slots[-1].shared_days = shared
                self._layout.append(self.slots[-1])
            else:
                listed = entries_in(markdown.Section(with_newline(section), line=0))
                self.slots += [Slot(kind, digest.text, digest=True) for digest in listed]
                self._layout.append(section)

    def add(self, entry: Entry) -> Slot:
        """Take in a new entry. `text` gives it its place."""
        slot = Slot(entry.kind, entry.text)
        self._added.append((entry, slot))
        self.changed = True
        return slot

    def rewrite(self, slot: Slot, content: str) -> None:
        """Change an entry's text, or with none take it out."""
        if "\r" not in content:  # otherwise it has the line endings that its author gave it
            newline = newline_of(slot.content) if "\n" in slot.content else self._newline
            content = with_newline(content, newline)
        slot.content = content
        self.changed = True

    def text(self, *, by_slug: bool = False) -> str:
        """Return the whole file. New entries go on top, or `by_slug` near the top.

        Two branches that each add an entry at the same place conflict where no merge driver runs,
        as behind GitHub's merge button. So a hash of the slug chooses among the first places.
        """
        pieces = self._old_pieces()
        new = [(entry, slot) for entry, slot in self._added if slot.content]
        new.sort(key=lambda added: added[0].day, reverse=True)
        places = self._first_places() if by_slug and len(new) <= SPREAD_AT_ONCE else []
        if places:
            for entry, slot in reversed(new):
                place = places[zlib.crc32(entry.key.encode()) % len(places)]
                pieces[place] = self._written([slot.content, ""]) + pieces[place]
        elif new:
            pieces = self._with_on_top(pieces, [slot.content for _, slot in new])
        text = "".join(pieces)
        self._require_visible(text, len(new))
        return text

    def _written(self, contents: list[str]) -> str:
        return with_newline(SEPARATOR.join(contents), self._newline)

    def _with_on_top(self, pieces: list[str], contents: list[str]) -> list[str]:
        entries = (index for index, part in enumerate(self._layout) if isinstance(part, Slot))
        top = next(entries, len(pieces))
        above = "".join(pieces[:top])
        below = "".join(pieces[top:])
        added = self._written([*contents, ""]) if below else self._written(contents) + self._newline
        return [above, blank_line_after(above, self._newline), added, below]

    def _first_places(self) -> list[int]:
        """Return the entries that a new one may go above: those of the upper half, and not many."""
        parts = enumerate(self._layout)
        indexes = [index for index, part in parts if isinstance(part, Slot) and part.content]
        count = min(SPREAD_PLACES, len(indexes) // 2)
        return indexes[:count] if count > 1 else []

    def _old_pieces(self) -> list[str]:
        pieces = [part.text() if isinstance(part, Slot) else part for part in self._layout]
        last = len(pieces) - 1
        while last > 0 and not pieces[last]:
            last -= 1
        if last < len(pieces) - 1:  # the final entry is gone, so no rule has to lead up to it
            pieces[last] = markdown.without_gap(pieces[last]) + self._newline
        return pieces

    def _require_visible(self, text: str, added: int) -> None:
        """A fence in new text can close one that was left open above it, and so hide entries."""
        kept = [part for part in self._layout if isinstance(part, str) or part.content]
        if len(markdown.sections(text)) != len(kept) + added:
            raise MemtoadError(
                "unclosed_fence",
                f"{self.name} has a code fence or comment that is never closed, and it would "
                "hide an entry. Close it and save again.",
            )


def _own_text(section: str) -> str:
    """Return what a rewrite may replace. Text past a rule or a title may not be this entry's."""
    content = entry_content(section)
    if "---" not in content and "#" not in content.lstrip("# "):  # this spares masking most entries
        return content
    masked = markdown.mask(content)
    other = _TITLE_OR_RULE.search(masked)
    # Where a field follows, the entry goes on.
    if not other or re.search(rf"(?m)^{markdown.FIELD}", masked[other.start() :]):
        return content
    return markdown.without_gap(content[: other.start()])


class OpenEntries:
    """Finds entries by slug, and reads each from its file when it is asked for."""

    def __init__(self, diary: Diary) -> None:
        self._before = diary  # its entries are read only to word a refusal
        self._files: dict[Kind, EntryFile] = {}
        self.original_slots: list[Slot] = []  # the decisions and then the lessons
        for kind, name in entry_files(diary.names).items():
            self._files[kind] = EntryFile(kind, name, diary.texts.get(name, ""))
            self.original_slots += self._files[kind].slots
        self._by_key = by_key(
            self.original_slots,
            lambda slot: (slot.content, read_heading(slot.content, slot.shared_days)),
        )
        # As of before the batch, whose own reversals become labels.
        self._replaced = successors(map(Slot.read, filter(_may_replace, self.original_slots)))

    def find(self, slug: str) -> Slot | None:
        """Return the entry that has a slug, or into which that slug was folded."""
        slot = self._by_key.get(slug.casefold())
        return slot if slot and slot.content else None

    def get(self, slug: str) -> Slot:
        """Like `find`, but refuse a slug that no entry has."""
        if slot := self.find(slug):
            return slot
        diary = Diary({file.name: file.text() for file in self._files.values()}, self._before.names)
        return self._by_key[diary.get(slug).key]  # the diary refuses, with the near misses

    def place(self, slug: str) -> str:
        """Say where the user finds the entry that has a slug."""
        entry = self._before.by_key.get(slug.casefold())
        if entry is None:
            return "earlier in this batch"
        return f"{entry.file}:{entry.line}"

    def read(self, slot: Slot) -> Entry:
        """Return an entry as the edits so far leave it."""
        entry = slot.read()._replace(folder=self._before.names.folder)
        return with_successor(entry, self._replaced.get(entry.key))

    def add(self, entry: Entry) -> Slot:
        """Put a new entry into its file."""
        slot = self._files[entry.kind].add(entry)
        self._by_key[entry.key] = slot
        return slot

    def rewrite(self, slot: Slot, content: str) -> None:
        """Change an entry's text. If it gets a new slug, both lead to it."""
        self._files[slot.kind].rewrite(slot, content)
        if content:
            heading = read_heading(content, slot.shared_days)
            self._by_key.setdefault(heading.slug.casefold(), slot)

    def remove(self, slot: Slot, heir: Slot) -> None:
        """Take an entry out, and let its slugs lead to `heir`."""
        entry = slot.read()
        for slug in (entry.slug, *entry.supersedes):
            self._by_key[slug.casefold()] = heir
        self.rewrite(slot, "")

    def changed_texts(self, *, by_slug: bool) -> dict[str, str]:
        """Return the new text of each file that changed."""
        changed = [file for file in self._files.values() if file.changed]
        return {file.name: file.text(by_slug=by_slug) for file in changed}


def _may_replace(slot: Slot) -> bool:
    """An entry replaces another only with one of two verbs, so the rest need not be read."""
    text = (slot.content + slot.rest).casefold()
    return "supersedes" in text or "reverses" in text
