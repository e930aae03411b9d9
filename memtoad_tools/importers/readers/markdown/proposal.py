"""The plan for a file when no model gives one: the author's records, each with all its parts.

Where the structure leaves a doubt, the larger unit is kept.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad_tools.importers.readers import wording
from memtoad_tools.importers.readers.markdown.document import Block, Document, Section, cells
from memtoad_tools.importers.readers.markdown.plan import Excerpt, FilePlan
from memtoad_tools.importers.readers.wording import PARTS, count_words, read_title
from memtoad_tools.importers.records import PlannedKind

T = TypeVar("T")
_Unit = list[Block]  # what becomes one entry
_LARGEST = ENTRY_LIMIT * 7 // 8  # leaves room for an entry's fields and escapes


class Proposal:
    """One file's entries. The plan may settle their level and their kind."""

    def __init__(self, document: Document, plan: FilePlan) -> None:
        self._document = document
        self._split = plan.split
        labels = " ".join(block.label for block in document.blocks)
        clues = [document.stem if document.is_log else "", document.name, document.title, labels]
        named = None if document.is_rule_file else wording.kind_named(wording.ENTRY_KINDS, *clues)
        # Most files that do not say what they hold are lessons.
        self.kind = plan.kind or ("decision" if document.bank_role else named or "lesson")
        self._reasons: dict[Block, str] = {}  # why a block is in no entry
        self.doubt = ""
        sections = document.sections
        # A sub-heading or a label that comes up again and again names a part, and no entry.
        counts = Counter(name for one in sections for name in {c.title.name for c in one.children})
        counts.update(block.label for one in sections for block in one.blocks)
        self._parts = PARTS | {name for name, count in counts.items() if name and count > 1}
        titles = [section.title for section in sections]
        self._titles = {title.name for title in titles if count_words(title.name) > 1}
        self._titles |= {title.id for title in titles if title.id}
        for section in sections:
            self._find_furniture(section)

    def excerpts(self) -> list[Excerpt]:
        """Return the entries. What the front matter says besides goes with the first."""
        document = self._document
        role = "" if self._split else document.bank_role  # a memory bank's file is known by name
        if role == "projectbrief" and _fits(whole := self._kept(document.blocks)):
            excerpts = [_excerpt(whole, "profile")]
        elif role in ("activecontext", "progress"):
            excerpts = list(self._work_excerpts())
        else:
            excerpts = [_excerpt(unit) for unit in self._units()]
        front = [found.lines for found in document.fields]
        if excerpts and not document.is_log:
            excerpts[0].lines += front
        elif not (excerpts or document.is_log or self._reasons) and (document.blocks or front):
            return [Excerpt([range(1, len(document.lines) + 1)])]  # its title is the whole rule
        return excerpts

    def why_left_out(self, line: int) -> str:
        """Say what a line is that no entry took."""
        block = self._document.block_at.get(line)
        return self._reasons.get(block, "only a title") if block else "front matter"

    def _find_furniture(self, section: Section) -> None:
        """Mark what only helps to keep the file."""
        own = section.heading + section.blocks
        listed = [block for block in section.blocks if block.kind in ("item", "row", "columns")]
        shows_form = any(block.kind != "prose" or block.label for block in section.blocks)
        is_form = self._document.is_log and wording.TEMPLATE.fullmatch(section.title.name)
        is_index = listed[1:] and _most(listed, self._is_pointer) and not section.title.marks_record
        if wording.BLANK_TITLE.search(section.title.text):
            has_records = any(map(_is_marked, section.children))
            self._leave_out(own if has_records else section.whole(), "a template")
        elif is_form and (shows_form or " " in section.title.name):
            self._leave_out(own, "a template")
        elif section.title.name in wording.CONTENTS and listed:
            self._leave_out(section.blocks, "a table of contents")
        elif is_index:
            self._leave_out(listed, "a table of contents")
        elif len(section.blocks) == 1 and wording.NOTHING_YET.fullmatch(section.blocks[0].text):
            self._leave_out(section.blocks, "a placeholder")
        self._leave_out([block for block in section.blocks if block.kind == "comment"], "a comment")

    def _is_pointer(self, block: Block) -> bool:
        names = {name for cell in cells(block.text)[:2] for name in (cell, read_title(cell).name)}
        return bool(names & self._titles or re.match(r"[\W\d]*\[[^\n]*\]\(#", block.text))

    def _leave_out(self, blocks: list[Block], reason: str) -> None:
        self._reasons.update(dict.fromkeys(blocks, reason))

    def _kept(self, blocks: list[Block]) -> _Unit:
        kept = [block for block in blocks if block not in self._reasons]
        return kept if any(block.kind != "heading" for block in kept) else []

    def _units(self) -> Iterator[_Unit]:
        root, top = self._document.root, self._document.top
        whole = self._kept(root.whole())
        is_one = self._split == "file" or (not self._split and self._is_one_record())
        if is_one and _fits(whole):
            if not self._split and top.children[1:] and not _most(top.children, self._is_part):
                self.doubt = "read as one record; if each section is one, use --split sections"
            yield whole
        else:
            yield from self._units_below(root)

    def _is_one_record(self) -> bool:
        document, top = self._document, self._document.top
        is_in_place = wording.RECORD_PLACE.search(document.name)
        firsts = document.root.children
        peers = [section for section in firsts if section.level == firsts[0].level]
        named = [section for section in peers if wording.NAMED.match(section.title.text)]
        if is_in_place and named and named == firsts[:1]:  # no other heading says "Lesson:"
            return True
        if _most(top.children, _is_marked) or _repeating(top.children):
            return False
        parts = PARTS.intersection(child.title.name for child in top.children)
        if top.title.id or (len(parts) > 1 and len(parts) * 3 >= len(top.children)):
            return True
        if document.is_log or document.is_rule_file or document.bank_role:
            return False
        if "title" in document.stated or "when" in document.stated:
            return True
        return bool(is_in_place and (top.heading or not top.children[1:]))

    def _units_below(self, section: Section) -> Iterator[_Unit]:
        yield from self._own_units(section)
        for group in _records_among(section.children):
            whole = self._kept([block for one in group for block in one.whole()])
            if (group[1:] or self._has_parts(group[0])) and _fits(whole):
                yield whole
            else:
                for one in group:
                    yield from self._units_below(one)

    def _has_parts(self, section: Section) -> bool:
        """Say whether the sub-headings are one record's parts, and not records under a topic."""
        children, document = section.children, self._document
        if not children or section is document.top or self._split == "items":
            return False
        if _repeating(children) or any(_is_marked(s) for child in children for s in child.walk()):
            return False
        keeps_sections = document.is_rule_file or document.bank_role
        if keeps_sections or section.title.id or wording.NOT_CHOSEN.match(section.title.name):
            return True
        if _most(children, self._stands_alone):
            return False
        if any(map(self._is_part, children)) or self._is_labelled(section.blocks):
            return True
        siblings = section.parent.children if section.parent else []
        is_topic = section.title.names_topic and _most(siblings, lambda one: bool(one.children))
        return bool(self._kept(section.blocks)) and not is_topic

    def _is_part(self, section: Section) -> bool:
        return section.title.name in self._parts

    def _stands_alone(self, section: Section) -> bool:
        has_parts = _most(section.children, self._is_part) or self._is_labelled(section.blocks)
        return not self._is_part(section) and (has_parts or count_words(section.title.name) > 5)

    def _is_labelled(self, blocks: list[Block]) -> bool:
        """Say whether blocks have the parts of one record."""
        labels = [block.label for block in blocks if block.label in self._parts]
        if not labels or (blocks[0].kind == "item" and blocks[0].label not in self._parts):
            return False
        return labels.count(labels[0]) == 1

    def _own_units(self, section: Section) -> Iterator[_Unit]:
        """Cut what stands between a heading and the next one."""
        is_top = section in (self._document.root, self._document.top)
        heading = [] if is_top and self._document.is_log else section.heading
        blocks = self._kept(section.blocks)
        lead, items = _items(blocks)
        if self._split != "items" and not self._lists_rules(section, is_top):
            if not self._split and len(items) > 2 and section.title.names_topic:
                self.doubt = "lists stayed whole; if each item is a rule, use --split items"
            lead, items = blocks, []
        collects_entries = self._document.is_log or self._document.bank_role
        if is_top and collects_entries and (items or section.children):
            about = [block for block in lead if wording.is_about_the_log(block.text)]
            self._leave_out(about, "about the file itself")
            lead = self._kept(lead)
        is_claim = not (is_top or section.title.names_topic or section.children or section.blocks)
        if lead or (is_claim and heading[0] not in self._reasons):
            yield from _within_limit(heading + lead)
        for item in items:
            yield from _within_limit(item)

    def _lists_rules(self, section: Section, is_top: bool) -> bool:
        """Say whether a section is plainly a list of rules, and not the text of one."""
        document = self._document
        lead, items = _items(self._kept(section.blocks))
        if self._split or not items or document.is_rule_file:
            return False
        if not (self._is_plain_list(section) or (is_top and not any(b.leads_in for b in lead))):
            return False
        if items[0][0].kind == "row":
            header = document.columns[items[0][0].lines[0]].text.partition("\n")[0]
            columns = [wording.label_name(cell) for cell in cells(header)]
            is_rejected = wording.NOT_CHOSEN.search(columns[0])
            return not is_rejected and not wording.STATEMENTS.isdisjoint(columns)
        is_named = is_top or not section.title.name or wording.RULES.search(section.title.name)
        if document.is_log:
            return bool(is_named or self._is_all_lists)
        return bool(is_named and _most(items, lambda item: wording.states_rule(item[0].text)))

    def _is_plain_list(self, section: Section) -> bool:
        """Say whether only items stand under a topic. Text above them may bear on them all."""
        lead, items = _items(self._kept(section.blocks))
        is_topic = section.title.names_topic and not wording.NOT_CHOSEN.search(section.title.name)
        is_topic = is_topic and not re.match(r"\d+[.)] ", section.title.text)  # or it is a record
        return bool(is_topic and items and not lead and not self._is_labelled(section.blocks))

    @cached_property
    def _is_all_lists(self) -> bool:
        """Say whether the file as a whole is rules under topics, so that all is cut alike."""
        below = [one for child in self._document.top.children for one in child.walk()]
        filled = [section for section in below if self._kept(section.blocks)]
        lists = [_items(section.blocks)[1] for section in filled if self._is_plain_list(section)]
        rules = [wording.states_rule(item[0].text) for items in lists for item in items]
        return len(lists) * 4 >= len(filled) * 3 and _most(rules, bool)

    def _work_excerpts(self) -> Iterator[Excerpt]:
        """In a memory bank's files about the work, the usual headings say what they hold."""
        top = self._document.top
        introduction = self._kept(top.heading + top.blocks)
        yield from (_excerpt(part, "note") for part in _within_limit(introduction) if part)
        for section in top.children:
            kind = wording.kind_named(wording.WORK_KINDS, section.title.name) or "note"
            if kind in ("open item", "lesson"):
                for inner in section.walk():
                    lead, items = _items(self._kept(inner.blocks))
                    for unit in filter(None, [lead, *items]):
                        yield _excerpt(unit, "note" if wording.TICKED.match(unit[0].text) else kind)
            elif unit := self._kept(section.whole()):
                yield from (_excerpt(part, kind) for part in _within_limit(unit))


def _items(blocks: list[Block]) -> tuple[_Unit, list[_Unit]]:
    """Cut blocks into what leads up to a list, and its items. Other blocks follow their item."""
    prose = [block for block in blocks if block.kind == "prose"]
    labels = [block.label for block in prose if block.label in PARTS]
    # A paragraph stands in for a heading by a bold claim, a date, or a record's first label.
    kinds_of_opener = [
        {block for block in prose if wording.has_claim(block.text)},
        {block for block in prose if read_title(block.text).marks_record},
        {block for block in prose if block.label in labels[:1]},
    ]
    listed = {block for block in blocks if block.kind in ("item", "row")}
    listed -= {block for block in blocks[1:] if block.label in PARTS - wording.STATEMENTS}
    openers = next((found for found in kinds_of_opener if len(found) > 1), listed)
    groups = _cut([block for block in blocks if block.kind != "columns"], openers)
    return (groups.pop(0) if groups and groups[0][0] not in openers else []), groups


def _is_marked(section: Section) -> bool:
    """A dated "Update" belongs to the record above it."""
    is_addition = re.match(r"update|amend|addend|revis|follow-up|status", section.title.name)
    return bool(section.title.id or section.title.date) and not is_addition


def _repeating(sections: list[Section]) -> list[str]:
    """Return the headings that come round in turn, as Decision and Rationale do in some logs."""
    counts = Counter(section.title.name for section in sections if section.title.name)
    names = [name for name, count in counts.items() if count > 1]
    return names if len(names) > 1 and _most(sections, lambda s: counts[s.title.name] > 1) else []


def _records_among(sections: list[Section]) -> list[list[Section]]:
    """Group the headings of one level, where a record's parts stand beside each other."""
    names = _repeating(sections)
    if not names:  # "Example" or "Why" goes with the heading above it
        counts = Counter(section.title.name for section in sections)
        parts = {name for name in PARTS if counts[name] == 1}
        return _cut(sections, {s for s in sections if s.title.name not in parts or _is_marked(s)})
    titles = {s for s in sections if s.title.name not in PARTS and s.title.name not in names}
    firsts = {s for s in sections if s.title.name == names[0] or _is_marked(s)}
    return _cut(sections, titles if len(titles) >= len(firsts) else firsts)


def _within_limit(unit: _Unit) -> Iterator[_Unit]:
    """Halve what is too long for one entry."""
    if _fits(unit) or len(unit) <= 2:
        yield unit
    else:
        yield from _within_limit(unit[: len(unit) // 2])
        yield from _within_limit(unit[len(unit) // 2 :])


def _cut(things: list[T], openers: set[T]) -> list[list[T]]:
    groups: list[list[T]] = []
    for thing in things:
        if not groups or thing in openers:
            groups.append([])
        groups[-1].append(thing)
    return groups


def _most(things: list[T], test: Callable[[T], bool]) -> bool:
    return sum(map(test, things)) * 2 > len(things)


def _fits(unit: _Unit) -> bool:
    return 0 < sum(len(block.text.encode()) + 4 for block in unit) <= _LARGEST


def _excerpt(unit: _Unit, kind: PlannedKind | None = None) -> Excerpt:
    return Excerpt([range(block.lines[0], block.lines[-1] + 1) for block in unit], kind)
