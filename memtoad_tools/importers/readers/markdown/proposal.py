"""The plan for a file when no model gives one: the author's records, each with all its parts.

Where the structure leaves a doubt, the larger unit is kept.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from memtoad.diary.write.batch import ENTRY_LIMIT
from memtoad_tools.importers.parsing.blocks import cells
from memtoad_tools.importers.readers.markdown import wording
from memtoad_tools.importers.readers.markdown.document import Block, Document, Section
from memtoad_tools.importers.readers.markdown.plan import Excerpt, Split
from memtoad_tools.importers.readers.markdown.wording import PARTS, count_words, read_title
from memtoad_tools.importers.records import RecordKind

T = TypeVar("T")
_Unit = list[Block]  # what becomes one entry
_LARGEST = ENTRY_LIMIT * 7 // 8  # leaves room for an entry's fields and escapes

_RECORD_FOLDER = re.compile(r"(?i)lesson|learn|decision|\badrs?\b|solutions|memories|gotchas")
_BLANK_TITLE = re.compile(
    r"(?i:^\W*yyyy-mm-dd|[<\[{](?:short )?(?:title|date)[>\]}])|^\W*[A-Z]+[- ](?:XX+|NN+)\b"
)
_TEMPLATE = re.compile(
    r"(?:(?:entry|decision|lesson|adr) )?(?:templates?|format|vorlage)(?: for new \w+| \(.*)?"
    r"|how to (?:use|add to|maintain) this \w+"
)
_CONTENTS = ("contents", "table of contents", "toc", "index")
_NOTHING_YET = re.compile(r"(?i)\W*(?:none|empty|tbd|(?:none|nothing|no \w+)(?: \w+)? yet)\W*")
_ABOUT_THE_LOG = re.compile(
    r"(?i)\bthis (?:file|document|log)\b|\bformat:|^purpose:|(?:^|\. )append\b|"
    r"\b(?:newest|most recent) (?:first|at)"
    r"|\b(?:entries|each entry|lessons|learnings|decisions|insights|categories\W+:)"
)
_BINDING = re.compile(r"(?i)\b(?:never|always|must|don['’]t|do not|avoid|prefer)\b|^use (?!this)")
_RULES_HEADING = re.compile(
    r"(?i)\b(?:rules|lessons|learnings|gotchas|pitfalls|decisions|must|never|always|don['’]?ts?)\b"
    r"|^do['’]?s?$"
)
_NOT_CHOSEN = re.compile(r"(?i)alternativ|rejected|\boptions?\b|considered|descart|verworfen")
_BOLD_CLAIM = re.compile(r"\W{0,3}\*\*(?P<claim>[^*]+(?:\*[^*]+)*?)\*\*(?P<colon>:?)")

# In a memory bank's files about the work. The first match decides, and the rest are notes.
_WORK_KINDS: dict[str, RecordKind] = {
    r"\b(?:completed?|done|resolved|fixed|previous)\b": "note",
    r"next|left to|remaining|to-?do|known (?:issue|bug)|open (?:question|issue|item)|blocker"
    r"|in progress|current tasks|pending|backlog|upcoming|planned": "open item",
    r"learning|lesson|insight|gotcha": "lesson",
    r"decision|pattern|preference": "decision",
}
_FOCUS = re.compile(r"focus|\bstatus|\bstate\b|current work")
_TICKED = re.compile(r"(?is)(?:\[x\]|✅|✔|~~)(?!.*\[ \])")


@dataclass
class Proposal:
    """The entries, why some blocks are in none, and which lists might be rules after all."""

    excerpts: list[Excerpt] = field(default_factory=list)
    reasons: dict[Block, str] = field(default_factory=dict)
    open_lists: list[Block] = field(default_factory=list)
    is_one_record: bool = False


def propose(document: Document, split: Split | None) -> Proposal:
    """Return the entries that a file's structure shows. `split` settles their level."""
    cutter = _Cutter(document, split)
    proposal = cutter.proposal
    if document.bank_role and not split:
        proposal.excerpts += cutter.bank_excerpts()
    else:
        proposal.excerpts += map(_excerpt, cutter.units())
    # What else the front matter says stays as text, which a log's first entry has no part in.
    others = [found for found in document.fields if found.role in ("text", "why")]
    if proposal.excerpts and proposal.is_one_record:
        proposal.excerpts[0].lines += [found.lines for found in document.fields]
    elif proposal.excerpts and not document.is_log:
        proposal.excerpts[0].lines += [found.lines for found in others]
    elif telling := [found for found in others if count_words(" ".join(found.values)) > 3]:
        proposal.excerpts.insert(0, Excerpt([found.lines for found in telling]))
    if not proposal.excerpts and not document.is_log and not proposal.reasons:
        # The title or the description is the whole rule.
        stated = [found.lines for found in document.fields if found.role in ("title", "when")]
        if lines := [block.lines for block in document.top.own()] or stated:
            proposal.excerpts.append(Excerpt(lines))
    return proposal


def guess_kind(document: Document) -> RecordKind:
    """Go by the first clue that leans one way. Most such files hold lessons."""
    folders = document.path.parent.as_posix()
    if (document.is_rule_file and not document.is_log) or "solutions" in folders.lower():
        return "lesson"
    labels = [block.label or block.section.name for block in document.root.whole()]
    clues = [document.path.name, document.title] if document.is_log else []
    for clue in (*clues, folders, document.path.name, document.title, "\n".join(labels)):
        decisions = len(wording.DECISION.findall(clue))
        lessons = len(wording.LESSON.findall(clue))
        if decisions != lessons:
            return "decision" if decisions > lessons else "lesson"
    return "lesson"


class _Cutter:
    def __init__(self, document: Document, split: Split | None) -> None:
        self.document = document
        self.split = split
        self.proposal = Proposal()
        sections = list(document.root.walk())
        # A sub-heading or a label that comes up again and again names a part, and no entry.
        counts = Counter(
            name for section in sections for name in {c.name for c in section.children}
        )
        counts.update(block.label for section in sections for block in section.blocks)
        self.parts = PARTS | {name for name, count in counts.items() if name and count > 1}
        self.titles = {section.name for section in sections if count_words(section.name) > 1}
        self.titles |= {section.title.id.casefold() for section in sections if section.title.id}

    def units(self) -> Iterator[_Unit]:
        root, top = self.document.root, self.document.top
        if top.heading and _BLANK_TITLE.search(top.heading.text):
            self._leave_out(top.whole(), "a template")
        elif self.split == "file" or (not self.split and self._is_one_record()):
            whole = [block for section in root.walk() for block in self._worded(section)]
            if _size(whole) <= _LARGEST:
                self.proposal.is_one_record = True
                if any(block.kind != "heading" for block in whole):
                    yield whole
                return
        if top is not root:
            yield from self._own_units(root)
        if top.heading not in self.proposal.reasons:
            yield from self._own_units(top)
            yield from self._sibling_units(top.children)

    def _is_one_record(self) -> bool:
        document, top = self.document, self.document.top
        names = [child.name for child in top.children]
        if _most(top.children, _is_marked) or _repeating(top.children):
            return False
        parts = PARTS.intersection(names)
        if top.title.id or (len(parts) > 1 and len(parts) * 3 >= len(names)):
            return True
        if document.is_log or document.is_rule_file:
            return False
        if document.stated("title") or document.stated("when") or "solutions/" in document.name:
            return True
        # Under a title that makes a claim, sections are its argument, whatever they look like.
        may_collect = top.title.names_topic and _most(top.children, self._stands_alone)
        if len(names) > 1 and (not top.heading or may_collect):
            return False
        is_numbered = re.match(r"\d{3}", document.path.name) or top.title.marks_record
        return bool(is_numbered or _RECORD_FOLDER.search(document.path.parent.as_posix()))

    def _sibling_units(self, sections: list[Section]) -> Iterator[_Unit]:
        for group in _records_among(sections):
            whole = [block for section in group for block in section.whole()]
            if len(group) > 1 and _size(whole) <= _LARGEST:
                yield whole
            else:
                for section in group:
                    yield from self._section_units(section)

    def _section_units(self, section: Section) -> Iterator[_Unit]:
        if _BLANK_TITLE.search(section.title.text) and not any(map(_is_marked, section.children)):
            self._leave_out(section.whole(), "a template")
        elif section.children and self._is_record(section) and _size(section.whole()) <= _LARGEST:
            yield section.whole()
        else:
            yield from self._own_units(section)
            yield from self._sibling_units(section.children)

    def _is_record(self, section: Section) -> bool:
        """Say whether the sub-headings are one record's parts, and not records under a topic."""
        children = section.children
        if self.split == "items" or section.name in _CONTENTS or self._is_template(section):
            return False
        if any(_is_marked(inner) for child in children for inner in child.walk()):
            return False
        if _repeating(children):
            return False
        if section.title.id or _NOT_CHOSEN.match(section.name):
            return True
        if _most(children, lambda child: child.name in PARTS):
            return True
        if not self.document.is_log and (self.document.is_rule_file or self.document.bank_role):
            return True
        if _most(children, self._stands_alone):
            return False
        if any(child.name in self.parts for child in children) or self._is_labelled(section.blocks):
            return True
        if not section.blocks:
            return False
        siblings = section.parent.children if section.parent else []
        return not section.title.names_topic or not _most(siblings, lambda s: bool(s.children))

    def _stands_alone(self, section: Section) -> bool:
        if section.name in self.parts:
            return False
        has_parts = _most(section.children, lambda child: child.name in self.parts)
        return has_parts or self._is_labelled(section.blocks) or count_words(section.name) > 5

    def _is_labelled(self, blocks: list[Block]) -> bool:
        """Say whether blocks have the parts of one record."""
        labels = [block.label for block in blocks if block.label in self.parts]
        if not labels or (blocks[0].kind == "item" and blocks[0].label not in self.parts):
            return False
        return labels.count(labels[0]) == 1

    def _own_units(self, section: Section) -> Iterator[_Unit]:
        """Cut what stands between a heading and the next one."""
        worded = self._worded(section)
        heading = [block for block in worded if block.kind == "heading"]
        blocks = worded[len(heading) :]
        is_top = section in (self.document.root, self.document.top)
        lead, items = _items(blocks, self.parts)
        is_long = _size(blocks) > _LARGEST and len(items) > 1
        if not (self.split == "items" or is_long or self._lists_rules(section, lead, items)):
            self._note_doubt(section, items)
            lead, items = blocks, []
        if is_top and self.document.is_log and (items or section.children):
            lead = self._without_introduction(lead)
        is_claim = heading and not (is_top or section.title.names_topic or section.children)
        if lead or (is_claim and not blocks):
            yield from _within_limit(heading + lead)
        for item in items:
            yield from _within_limit(item)

    def _note_doubt(self, section: Section, items: list[_Unit]) -> None:
        listed = [block for item in items for block in item if block.kind in ("item", "row")]
        are_sentences = len(listed) > 2 and _most(listed, lambda b: count_words(b.text) > 5)
        if are_sentences and section.title.names_topic and not self._is_labelled(section.blocks):
            self.proposal.open_lists += listed

    def _lists_rules(self, section: Section, lead: _Unit, items: list[_Unit]) -> bool:
        """Say whether a section is plainly a list of rules, and not the text of one."""
        document = self.document
        is_top = section in (document.root, document.top)
        if self.split or not items or (document.is_rule_file and not document.is_log):
            return False
        if document.bank_role or _NOT_CHOSEN.search(section.name):
            return False
        if not is_top and (not section.title.names_topic or self._is_labelled(section.blocks)):
            return False
        if self._is_labelled(lead) and not is_top:
            return False
        firsts = [item[1] if _has_lead_in(item) else item[0] for item in items]
        if firsts[0].kind == "row":
            return self._rows_are_records(section) and _size(lead) < _size(firsts)
        if _most(firsts, lambda block: read_title(block.text).marks_record):
            return True
        if not is_top and _size(lead) * 3 > _size(section.blocks):
            return False  # the list only illustrates the prose
        if _has_lead_in(items[0]) and (section.children or not is_top):
            return False  # the items finish a sentence
        if _most(firsts, _is_reference):
            return False
        if firsts[0].kind == "prose":
            are_records = _most(firsts, lambda block: _opens_record(block, self.parts))
            return document.is_log and are_records and (is_top or len(items) > 1)
        are_rules = _most(firsts, lambda b: bool(_BINDING.search(b.text)) or _has_claim(b))
        if not document.is_log:
            return are_rules and (is_top or bool(_RULES_HEADING.search(section.name)))
        return are_rules or is_top or not section.name or bool(_RULES_HEADING.search(section.name))

    def _rows_are_records(self, section: Section) -> bool:
        header = next(block for block in section.blocks if block.kind == "columns")
        columns = [wording.label_name(cell) for cell in cells(header.text.partition("\n")[0])]
        if any(_NOT_CHOSEN.search(column) for column in columns[:1]):
            return False
        states = any(column in wording.STATEMENTS for column in columns)
        return states or (self.document.is_log and bool(wording.DATES.intersection(columns)))

    def _worded(self, section: Section) -> list[Block]:
        """Return a section's own blocks, without those that only help to keep the file."""
        own = section.own()
        if self._is_template(section):
            self._leave_out(own, "a template")
        listed = [block for block in section.blocks if block.kind in ("item", "row")]
        pointers = [block for block in listed if self._points_to_heading(block)]
        is_named = section.name in _CONTENTS
        is_index = len(pointers) * 5 >= len(listed) * 4 and not section.title.marks_record
        if (pointers and is_named) or (len(pointers) > 1 and is_index):
            columns = [block for block in own if block.kind == "columns"]
            self._leave_out(own if is_named else pointers + columns, "a table of contents")
        self._leave_out([block for block in own if block.kind == "comment"], "a comment")
        is_form = self.document.is_log or self.document.bank_role
        if is_form and len(section.blocks) == 1 and _NOTHING_YET.fullmatch(section.blocks[0].text):
            self._leave_out(own, "a placeholder")
        return [block for block in own if block not in self.proposal.reasons]

    def _is_template(self, section: Section) -> bool:
        """Outside a log, or with nothing blank to show, "Templates" is a topic like any other."""
        if not self.document.is_log or not _TEMPLATE.fullmatch(section.name):
            return False
        shows_blank = any(_BLANK_TITLE.search(child.title.text) for child in section.children)
        shows_form = any(block.kind == "code" or block.label for block in section.blocks)
        return shows_blank or " " in section.name or (shows_form and section.name != "templates")

    def _points_to_heading(self, block: Block) -> bool:
        if re.match(r"[\W\d]*\[[^\n]*\]\(#", block.text):
            return True
        texts = cells(block.text) if block.kind == "row" else [block.text]
        return any(
            name in self.titles
            for text in texts
            for name in (text.strip("*").casefold(), wording.label_name(read_title(text).words))
        )

    def _without_introduction(self, lead: _Unit) -> _Unit:
        """Leave out what a log says about itself, unless it also binds the reader."""
        for paragraph in _cut(lead, lambda block: block.kind == "prose"):
            text = "\n".join(block.text for block in paragraph)
            if _ABOUT_THE_LOG.search(paragraph[0].text) and not _BINDING.search(text):
                self._leave_out(paragraph, "about the file itself")
        return [block for block in lead if block not in self.proposal.reasons]

    def _leave_out(self, blocks: list[Block], reason: str) -> None:
        self.proposal.reasons.update(dict.fromkeys(blocks, reason))

    def bank_excerpts(self) -> list[Excerpt]:
        """A memory bank's file says by its name what it holds, and so do its usual headings."""
        document, role = self.document, self.document.bank_role
        whole = document.root.whole()
        if role == "projectbrief" and whole and _size(whole) <= _LARGEST:
            return [_excerpt(whole, "profile")]
        if role not in ("activecontext", "progress"):
            return [_excerpt(unit, "decision") for unit in self.units()]
        sections = document.top.children
        lead = whole[: whole.index(sections[0].own()[0])] if sections else whole
        excerpts = [_excerpt(lead, "note")] if any(b.kind != "heading" for b in lead) else []
        notes = {}
        for section in sections:
            matching = (
                kind for words, kind in _WORK_KINDS.items() if re.search(words, section.name)
            )
            kind: RecordKind = next(matching, "note")
            if kind in ("open item", "lesson"):
                excerpts += self._work_items(section, kind)
            elif len(section.whole()) > 1:
                excerpts += [_excerpt(unit, kind) for unit in _within_limit(section.whole())]
                if kind == "note":
                    notes[section.name] = excerpts[-1]
        if role == "activecontext" and notes:  # where no heading says "focus", it is the first
            notes[next(filter(_FOCUS.search, notes), next(iter(notes)))].kind = "state"
        return excerpts

    def _work_items(self, section: Section, kind: RecordKind) -> Iterator[Excerpt]:
        """What is ticked off is not open, and goes into one note."""
        ticked = []
        for inner in section.walk():
            heading = inner.own()[:1] if inner is not section else []
            lead, items = _items([b for b in self._worded(inner) if b.kind != "heading"], PARTS)
            if heading and not inner.blocks and not inner.children:
                yield _excerpt(heading, kind)
            items[:1] = [lead + items[0]] if items else []
            for item in items:
                if kind == "open item" and any(_TICKED.match(block.text) for block in item):
                    ticked += heading + item
                else:
                    yield _excerpt(heading + item, kind)
        if ticked:
            yield _excerpt(section.own()[:1] + ticked, "note")


def _items(blocks: list[Block], parts: frozenset[str]) -> tuple[_Unit, list[_Unit]]:
    """Cut blocks into what leads up to a list, and its items. Other blocks follow their item."""
    labels = [block.label for block in blocks if block.label in parts]
    openers = {block for block in blocks if _opens_record(block, frozenset(labels))}
    openers = {block for block in openers if block.label not in labels}
    if len(openers) < 2 and labels and labels.count(labels[0]) > 1:
        repeated = [block for block in blocks if block.label == labels[0]]
        if not any(b.kind == "item" for b in blocks[: blocks.index(repeated[0])]):
            openers = set(repeated)  # records without titles
    if len(openers) > 1:
        first = next(index for index, block in enumerate(blocks) if block in openers)
        return blocks[:first], _cut(blocks[first:], openers.__contains__)
    if not any(block.kind in ("item", "row") for block in blocks):
        return [], _cut(blocks, lambda block: block.kind == "prose" and block.label not in parts)
    lead: _Unit = []
    items: list[_Unit] = []
    lead_in: _Unit = []  # such as "Never do these:", which each of its items takes along
    for block, following in zip(blocks, blocks[1:] + blocks[-1:], strict=True):
        if block.kind == "columns" and following.kind == "row":
            continue  # a row's cells are labelled with them
        if block.leads_in and following.kind == "item":
            lead_in = [block]
        elif block.kind in ("item", "row") and not (
            items and block.label in PARTS - wording.STATEMENTS
        ):
            items.append([*lead_in, block])
        else:
            (items[-1] if items else lead).extend([*lead_in, block])
            lead_in = lead_in if block.kind == "item" else []
    return lead, items


def _has_lead_in(item: _Unit) -> bool:
    return len(item) > 1 and item[0].leads_in and item[1].kind == "item"


def _opens_record(block: Block, parts: frozenset[str]) -> bool:
    """A paragraph stands in for a heading by a bold claim, a date, or a record's first label."""
    if block.kind != "prose":
        return False
    return block.label in parts or _has_claim(block) or read_title(block.text).marks_record


def _has_claim(block: Block) -> bool:
    """A short bold lead with a colon is a label."""
    found = _BOLD_CLAIM.match(block.text[:400])
    if not found:
        return False
    is_label = found["colon"] or found["claim"].endswith((":", "："))
    return count_words(found["claim"]) > (3 if is_label else 1)


def _is_reference(block: Block) -> bool:
    """Say whether an item is a name, perhaps with what it is, as in "`out/` - programs"."""
    name, *gloss = re.split(r":\** | [-–—] ", block.text, maxsplit=1)
    return count_words(re.sub(r"`[^`]*`", "x", name)) < 2 and count_words("".join(gloss)) < 8


def _is_marked(section: Section) -> bool:
    """A dated "Update" belongs to the record above it."""
    is_addition = re.match(r"(?:update|amend|addend|revis|follow-up|status)", section.name)
    return bool(section.title.id or section.title.date) and not is_addition


def _repeating(sections: list[Section]) -> list[str]:
    """Return the headings that come round in turn, as Decision and Rationale do in some logs."""
    counts = Counter(section.name for section in sections if section.name)
    names = [name for name, count in counts.items() if count > 1]
    return names if len(names) > 1 and _most(sections, lambda s: counts[s.name] > 1) else []


def _records_among(sections: list[Section]) -> list[list[Section]]:
    """Group the headings of one level, where a record's parts stand beside each other."""
    names = _repeating(sections)
    if not names:
        return [[section] for section in sections]
    parts = PARTS.union(names)
    titles = [a for a, b in pairwise(sections) if b.name == names[0] and a.name not in parts]
    if len(titles) * 2 > sum(section.name == names[0] for section in sections):
        return _cut(sections, lambda section: section.name not in parts)
    return _cut(sections, lambda section: section.name == names[0] or _is_marked(section))


def _within_limit(unit: _Unit) -> Iterator[_Unit]:
    """Halve what is too long for one entry."""
    if _size(unit) <= _LARGEST or len(unit) <= 2:
        yield unit
    else:
        yield from _within_limit(unit[: len(unit) // 2])
        yield from _within_limit(unit[len(unit) // 2 :])


def _cut(things: list[T], starts_group: Callable[[T], bool]) -> list[list[T]]:
    groups: list[list[T]] = []
    for thing in things:
        if not groups or starts_group(thing):
            groups.append([])
        groups[-1].append(thing)
    return groups


def _most(things: list[T], test: Callable[[T], bool]) -> bool:
    return sum(map(test, things)) * 2 > len(things)


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text.encode()) + 4 for block in blocks)


def _excerpt(unit: _Unit, kind: RecordKind | None = None) -> Excerpt:
    return Excerpt([block.lines for block in unit], kind)
