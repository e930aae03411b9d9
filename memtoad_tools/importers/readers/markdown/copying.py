"""Copying an excerpt's lines into a record, with what the author stated as its fields."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest

from memtoad.diary.slugs import derive_slug, plain_words, says_little
from memtoad.diary.write.identity import normalised
from memtoad.text import markdown
from memtoad.text.lines import cut, one_line
from memtoad.text.secrets import find_secret
from memtoad_tools.importers.parsing.blocks import cells
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.markdown import wording
from memtoad_tools.importers.readers.markdown.document import Block, Document, Section, unlisted
from memtoad_tools.importers.readers.markdown.front_matter import are_paths, listed
from memtoad_tools.importers.readers.markdown.plan import Excerpt
from memtoad_tools.importers.readers.markdown.wording import (
    PARTS,
    Title,
    forbidding_word,
    label_name,
    read_title,
)
from memtoad_tools.importers.records import PENDING_TAGS, Record, RecordKind, clear_date

# The diary would take these for its own fields, unless they are in italics.
_DIARY_LABEL = re.compile(r"(?i)\*\*(rule|when|applies to|tags|why)(?::\*\*|\*\*:)")
_ENDED_TOPIC = re.compile(
    r"(?:superseded|retired|obsolete|reversed)(?: decisions| lessons| entries)?"
)
_SUCCESSOR = re.compile(rf"(?i:by)\W+({wording.ID})")
_NEGATED = re.compile(r"(?i)\W*(?:\w+ ){0,2}\W*(?:no|not|never|\w+n['’]t|dont|avoid|nicht|nie)\b")
_SESSION_KINDS = ("note", "open item", "state")
_DAY_IN_NAME = re.compile(r"(?<!\d)(20\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)")
_LABEL_LINES = re.compile(r"\A(?:\s*\*\*[^\n*]{1,40}(?::\*\*|\*\*:) ?\S*\n)+")
_STAMP = re.compile(  # in a file's name: a date with its time, a number, or a hash
    r"(?i)(?:19|20)\d\d-?\d\d-?\d\d(?:[T_-]\d\d[-:]?\d\d(?:[-:]?\d\d)?Z?\b)?"
    r"|^(?:adr|lesson)?-?\d+\b|\b(?=[a-f]*\d)[\da-f]{6,}\b|\.instructions$"
)


@dataclass
class _Piece:
    """As much of a block as an excerpt takes."""

    block: Block
    text: str


class Copyist:
    """Makes the records of one file, and knows which of its lines they hold."""

    def __init__(self, document: Document, kind: RecordKind) -> None:
        self.document = document
        self.kind = kind
        self.copied: set[int] = set()
        self._by_id: dict[str, Record] = {}
        blocks = document.root.whole()
        self._openings = Counter(_opening(block) for block in blocks)
        self._body = [block for block in blocks if block.kind not in ("heading", "comment")]
        self._columns: dict[Block, Block] = {}  # by row
        for before, block in pairwise(blocks):
            if block.kind == "row":
                self._columns[block] = self._columns.get(before, before)

    def records(self, excerpts: list[Excerpt]) -> list[Record]:
        """Return a record for each excerpt."""
        records = [self._record(excerpt) for excerpt in excerpts]
        for record in records:
            if found := _SUCCESSOR.search(record.retired):
                record.successor = self._by_id.get(found[1])
        return records

    def _record(self, excerpt: Excerpt) -> Record:
        document = self.document
        lines, reason = _numbers(excerpt.lines), _numbers(excerpt.why)
        self.copied |= lines | reason
        stated = set(filter(document.has_words, lines - reason))
        lines, reason = (lines - reason, reason) if stated else (lines, reason - lines)
        pieces = self._pieces(lines)
        first = pieces[0].block.lines[0] if pieces else min(lines)
        record = Record(f"{document.name}:{first}", excerpt.kind or self.kind)
        if pieces:
            self._copy_body(record, pieces, excerpt)
        self._copy_front_matter(record, lines, excerpt)
        if reason:
            why = paragraphs(_joined(self._pieces(reason)), self._front_text(reason))
            record.why = re.sub(r"(?i)^(?:- )?\**why\**:\**\s*", "", why)
        if not record.text:  # a reason alone is all that the entry states
            record.text, record.why = record.why, ""
        record.address = record.address or f"{document.name}#\n{normalised(record.text)}"
        record.slug = excerpt.slug or record.slug or _claim(record.text)
        record.date = excerpt.date or record.date
        record.when = record.when if excerpt.when is None else excerpt.when
        record.retired = record.retired if excerpt.retired is None else excerpt.retired
        record.tags = record.tags if excerpt.tags is None else list(excerpt.tags)
        if excerpt.applies_to is not None:
            record.applies_to = list(excerpt.applies_to)
        if record.kind in _SESSION_KINDS:  # they have no field for these
            record.text = paragraphs(record.text, record.why, record.when, *record.applies_to)
        if not excerpt.slug and find_secret(record.text):  # in a slug, it would not be recognised
            record.slug = ""
        return record

    def _pieces(self, lines: set[int]) -> list[_Piece]:
        pieces = []
        for block, taken in groupby(sorted(lines), self.document.block_at.get):
            if block:
                text = block.text if block.kind == "heading" else self.document.text_of(taken)
                pieces.append(
                    _Piece(block, text if block.kind == "code" else textwrap.dedent(text))
                )
        return [piece for piece in pieces if piece.text.strip()]

    def _copy_body(self, record: Record, pieces: list[_Piece], excerpt: Excerpt) -> None:
        subject, context = _subject(pieces)
        block, section = subject.block, subject.block.section
        body = pieces[pieces.index(subject) :]
        is_titled = block.kind == "row" or (block is section.heading and section.name not in PARTS)
        if block.kind == "row":
            heading, labelled = _row(subject.text, self._columns[block].text)
            self.copied.update(self._columns[block].lines)
            title = read_title(heading)
            body[:1] = [_Piece(block, text) for text in labelled]
        elif block.kind == "heading":
            title = section.title if is_titled else read_title("")
            body = body[1:] if is_titled else body
        else:
            if all(piece.block.kind != "item" for piece in body[1:]) and "\n- " not in subject.text:
                subject.text = unlisted(subject.text).removeprefix("[ ] ")
            title = read_title(subject.text)
        statement = _lift_labels(record, _joined(body), excerpt)
        record.text = paragraphs(title.text if is_titled else "", statement)
        if is_titled and record.kind in ("note", "state") and section is not self.document.top:
            # The session file has no titles, so it becomes a label.
            record.text = f"{re.sub(r'^[0-9]+[.)] ', '', title.text)}:\n{statement}"
        record.date = title.date or record.date
        if not statement.startswith(("- ", "* ")):  # the date of one item is not the list's
            record.date = record.date or read_title(statement).date
        record.retired = record.retired or title.ended
        record.slug = _slug(title, statement)
        self._by_id[title.id] = record

        topics = _above(section.parent if block.kind == "heading" else section, self.document)
        _keep_sense(record, title, [piece.text for piece in context], topics)
        self._copy_topics(record, topics, excerpt)
        lines = _numbers(excerpt.lines) | _numbers(excerpt.why)
        if not self.document.is_log and all(self._holds(lines, other) for other in self._body):
            self._name_after_file(record, title)
        elif is_titled and section is not self.document.top and not title.marks_record:
            self._add_file_title(record, title)
        # Its opening finds an entry again after an edit, if that stands for this text alone.
        whole = section.whole() if block.kind == "heading" else [block]
        if self._openings[_opening(block)] == 1 and all(self._holds(lines, b) for b in whole):
            record.address = f"{self.document.name}#{_opening(block)}"

    def _holds(self, lines: set[int], block: Block) -> bool:
        return all(line in lines or not self.document.has_words(line) for line in block.lines)

    def _copy_topics(self, record: Record, topics: list[Section], excerpt: Excerpt) -> None:
        """The headings above an entry are its tags, and may give its date or its ending."""
        for topic in topics:
            title = topic.title
            record.date = record.date or title.date
            if _ENDED_TOPIC.fullmatch(topic.name) or title.ended:
                record.retired = record.retired or title.ended or title.words
            if topic.heading and excerpt.tags is None:
                record.tags[:0] = filter(None, [title.text if title.id else title.words])
                self.copied.update(topic.heading.lines)

    def _name_after_file(self, record: Record, title: Title) -> None:
        stem = self.document.path.stem.replace("_", "-")
        name = "-".join(plain_words(_STAMP.sub(" ", stem)))
        stated = read_title(self.document.title)
        if stated.words not in record.text.partition("\n")[0]:
            record.text = paragraphs(stated.text, record.text)
        if name.count("-") > 1 and not says_little(name) and not (title.id or stated.id):
            record.slug = name
        elif stated.words:
            record.slug = _slug(stated, record.text.removeprefix(stated.text))
        record.date = record.date or stated.date
        if not self.document.stated("date") and (day := _DAY_IN_NAME.search(stem)):
            record.date = record.date or "-".join(day.groups())

    def _add_file_title(self, record: Record, title: Title) -> None:
        """A section such as "Naming" says little without the title of its file."""
        document = self.document
        if document.is_log or document.bank_role or not (document.title or document.is_rule_file):
            return
        record.text = ": ".join(filter(None, [document.title, record.text]))
        if document.top.heading and document.top.title.text == document.title:
            self.copied.update(document.top.heading.lines)
        is_short = 0 < wording.count_words(document.title) <= 4
        topic = document.title if is_short else _STAMP.sub(" ", document.path.stem)
        topic = re.sub(r"(?i)\b(?:rules|guidelines)$", "", topic)  # it would be in every slug
        if title.names_topic and plain_words(topic) and plain_words(title.words):
            record.slug = f"{_claim(topic)}-{_claim(title.words)}"

    def _copy_front_matter(self, record: Record, lines: set[int], excerpt: Excerpt) -> None:
        """A field holds for each entry of its file. Other lines that were taken stay as text."""
        document = self.document
        has_body = bool(record.text or record.why)
        fields = [] if record.kind in _SESSION_KINDS else document.fields
        lifted: set[int] = set()
        for found in fields:
            is_taken = has_body and found.lines[0] in lines
            if found.role == "applies_to" and excerpt.applies_to is None:
                record.applies_to = list(dict.fromkeys(record.applies_to + listed(found.values)))
            elif found.role == "when" and excerpt.when is None:
                record.when = "; ".join(filter(None, [record.when, *found.values]))
            elif found.role == "tags" and excerpt.tags is None:
                record.tags += listed(found.values)
            elif found.role == "date" and not record.date:
                record.date = found.values[0]
            elif found.role == "why" and is_taken and not excerpt.why:
                record.why = paragraphs(*found.values, record.why)
            elif found.role == "setting":
                if re.match(r"(?i)true|always", "".join(found.values)):
                    record.tags.append("always-apply")  # pinning each would crowd the briefing
            elif found.role != "title" or found.values[0] not in record.text:
                if found.key.casefold() in wording.STATUSES:
                    _read_status(record, " ".join(found.values))
                continue
            lifted.update(found.lines)
        self.copied |= lifted
        record.text = paragraphs(
            record.text, self._front_text(lines - lifted if has_body else lines)
        )

    def _front_text(self, lines: set[int]) -> str:
        document = self.document
        taken = [n for n in sorted(lines) if n <= document.front_length and document.has_words(n)]
        text = textwrap.dedent(document.text_of(taken))
        return text if "\n- " in text else unlisted(text)


def _subject(pieces: list[_Piece]) -> tuple[_Piece, list[_Piece]]:
    """Return the piece that names an excerpt, and those that one item of a list takes along."""
    listed_pieces = [piece for piece in pieces if piece.block.kind in ("item", "row")]
    if len(listed_pieces) == 1:
        item = listed_pieces[0]
        before = [piece for piece in pieces[: pieces.index(item)] if piece.block.kind != "columns"]
        has_fellows = any(
            b.kind == item.block.kind and b is not item.block for b in item.block.section.blocks
        )
        is_context = all(piece.block.kind == "heading" or piece.block.leads_in for piece in before)
        if not before or (is_context and has_fellows):
            return item, before
    return pieces[0], []


def _keep_sense(record: Record, title: Title, context: list[str], topics: list[Section]) -> None:
    """Apart from "Never", what stands under it would say the opposite, unless it says so itself."""
    is_negated = _NEGATED.match(title.words)
    nearest = topics[0].title if topics else read_title("")
    if not (context or is_negated or nearest.marks_record) and forbidding_word(nearest.words):
        context = [nearest.words]
    leads = [text.strip("*:： ") for text in context]
    record.text = ": ".join([*leads, record.text])
    if leads and not is_negated and (words := plain_words(forbidding_word(leads[-1]))):
        record.slug = "-".join(
            ["do", *words, record.slug] if words == ["not"] else [*words, record.slug]
        )


def _numbers(spans: list[range] | None) -> set[int]:
    return {line for span in spans or [] for line in span}


def _above(section: Section | None, document: Document) -> list[Section]:
    """Return a section and those above it, the nearest first, without the file's title."""
    if not section or section in (document.top, document.root):
        return []
    return [section, *_above(section.parent, document)]


def _opening(block: Block) -> str:
    return normalised(read_title(block.text.partition("\n")[0]).text)


def _row(row: str, header: str) -> tuple[str, list[str]]:
    """Make one cell of a row its title, and label the others with their columns' names."""
    pairs = zip_longest(cells(header.partition("\n")[0]), cells(row), fillvalue="")
    filled = [(column.strip("*:"), text) for column, text in pairs if text]
    wordy = [
        cell
        for cell in filled
        if read_title(cell[1]).words and label_name(cell[0]) not in wording.REASONS
    ]
    named = [cell for cell in wordy if label_name(cell[0]) in wording.STATEMENTS]
    title = ""
    if main := named or [cell for cell in wordy if " " in cell[1]]:
        filled.remove(main[0])
        # Without its column, a rejected option or a mistake would read as the thing to do.
        title = (
            main[0][1]
            if label_name(main[0][0]) in wording.STATEMENTS - {"mistake"}
            else ": ".join(filter(None, main[0]))
        )
        if filled and re.fullmatch(wording.ID, filled[0][1].strip("*~")):
            title = f"{filled.pop(0)[1].strip('*')}: {title}"
    return title, [f"**{column}:** {text}" if column else text for column, text in filled]


def _joined(pieces: list[_Piece]) -> str:
    """Join blocks alike, whatever blank lines stood between them. A heading becomes a label."""
    parts = []
    for before, piece in zip([None, *pieces], pieces, strict=False):
        kinds = (before and before.block.kind, piece.block.kind)
        is_list = kinds == ("item", "item") or (
            kinds[0] in ("columns", "row") and kinds[1] == "row"
        )
        text = piece.text
        if piece.block.kind == "heading" and text:
            text = f"**{text.replace('**', '').rstrip(':：?')}:**"
        elif piece.block.kind != "code" and not re.search("```|~~~", text):
            text = re.sub(r"\n\s*\n", "\n\n", text)
        is_cell = before and before.block is piece.block
        parts += ["\n" if is_list and not is_cell else "\n\n", text]
    return "".join(parts).strip("\n")


def _lift_labels(record: Record, body: str, excerpt: Excerpt) -> str:
    """Move what is labelled as a field into the record. Return the rest, in its order."""
    masked = markdown.mask_spans(markdown.mask(body))
    labels = [
        label
        for label in wording.LABEL.finditer(masked)
        # Any sentence can hold a colon, so a label that is not bold is a usual one, or one word.
        if label["bold"] or label_name(label["plain"]) in PARTS or label["plain"].istitle()
    ]
    names = [label_name(label["bold"] or label["plain"]) for label in labels]
    counts = Counter(names)
    lead, *parts = cut(body, [label.start() for label in labels])
    kept = [lead]
    for label, name, part in zip(labels, names, parts, strict=True):
        after = part[len(label[0]) :]
        value, rest = _value(label[0], after, runs_on=name in wording.REASONS)
        if value and name in wording.REASONS - {"why"}:  # "Root cause" says more than "Why"
            gap = "\n\n" if after.startswith("\n") else " "
            value = f"{label['bold'] or label['plain']}:{gap}{value}"
        # A label that repeats belongs to one part of the entry, and stays there.
        if not (value and counts[name] == 1 and _lift(record, name, value, excerpt)):
            kept.append(_DIARY_LABEL.sub(r"_\1:_", part[: len(label[0])]) + after)
        elif kept[-1] and not kept[-1].endswith("\n"):
            kept.append(rest.lstrip(" "))
        else:
            ends_paragraph = rest.startswith("\n\n") and not kept[-1].endswith("\n\n")
            kept[-1] += ("\n" if ends_paragraph else "") + rest.lstrip("\n")
    return "".join(kept).strip()


def _lift(record: Record, name: str, value: str, excerpt: Excerpt) -> bool:
    """Fill the field that a label names, unless the plan does. Say whether it has all the words."""
    first_line = value.partition("\n")[0]
    if name in wording.DATES and clear_date(first_line):
        record.date = record.date or first_line
    elif name in wording.STATUSES:
        _read_status(record, first_line)
    if record.kind not in ("decision", "lesson"):
        return False
    paths = listed([re.sub(r"(?m)^\s*[-*] ", "", value)]) if name in wording.SCOPES else []
    if name in wording.REASONS and not excerpt.why:
        record.why = paragraphs(record.why, value)
    elif name in wording.TAGS and excerpt.tags is None and value == first_line:
        record.tags += [tag.strip("`#[] ") for tag in re.split(r"[,，]| (?=#)", value)]
    elif name == "when" and excerpt.when is None and value == first_line:
        record.when = value
    elif are_paths(paths) and excerpt.applies_to is None:
        record.applies_to += paths
    else:
        return False
    return True


def _value(label: str, after: str, *, runs_on: bool) -> tuple[str, str]:
    """Cut what a label stands for from what merely follows it."""
    stands_alone = after.startswith("\n")
    if runs_on and label.lstrip().startswith(("- ", "* ", "+ ")):
        indent = len(label) - len(label.lstrip())
        end = re.compile(rf"\n+ {{0,{indent}}}(?=\S)|\s*\Z").search(after)
    elif runs_on:
        end = re.compile(r"\n\n(?=\*\*[^\n]*:\*\*$)|\s*\Z", re.M).search(after, 1)
    else:
        end = re.compile(r"(?<=\S)[ \t]*(?=\n\n|\n?\Z)" if stands_alone else r"(?<!,)\n|\Z").search(
            after
        )
    at = end.start() if end else len(after)
    return after[:at].strip(), after[at:]


def _read_status(record: Record, status: str) -> None:
    if re.match(rf"\W*{wording.ENDED}", status):
        record.retired = one_line(status.replace("*", ""), 300)
    elif record.kind == "decision":
        record.tags += [tag for tag in PENDING_TAGS if plain_words(status)[:1] == [tag]]


def _slug(title: Title, text: str) -> str:
    """Make a claim from the title, or from the text where the title is only a date or a word."""
    claim = _claim(title.words)
    if says_little(claim):
        claim = _claim(text)
        if title.words not in text[:400] and plain_words(title.words):
            claim = f"{_claim(title.words)}-{claim}"
    return "-".join([*plain_words(title.id), claim])


def _claim(text: str) -> str:
    """Pass over lines such as `**Priority**: high`, and over a label, to the first statement."""
    text = unlisted(_LABEL_LINES.sub("", text[:1000]).strip())
    text = re.sub(r"\*\*|~~", "", re.split(r"\n\s*(?:[-*] |\*\*)", text)[0])
    if wording.opening_label(text) in PARTS - {"mistake"}:
        text = re.sub(r"^[^:：]*[:：]", "", text)
    return derive_slug(text)
