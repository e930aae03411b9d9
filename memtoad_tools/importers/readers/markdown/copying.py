"""Copying an excerpt's lines into a record, with what the author stated as its fields."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, zip_longest

from memtoad.diary.slugs import derive_slug, plain_words, says_little
from memtoad.diary.write.identity import normalised
from memtoad.text import markdown
from memtoad.text.dates import read_date
from memtoad.text.lines import cut, one_line
from memtoad.text.secrets import find_secret
from memtoad_tools.importers.readers import wording
from memtoad_tools.importers.readers.fields import paragraphs
from memtoad_tools.importers.readers.markdown.document import Block, Document, cells, unlisted
from memtoad_tools.importers.readers.markdown.front_matter import are_paths, listed
from memtoad_tools.importers.readers.markdown.plan import Excerpt
from memtoad_tools.importers.readers.wording import PARTS, Title, label_name, read_title
from memtoad_tools.importers.records import PENDING_TAGS, SESSION_KINDS, PlannedKind, Record

# The diary would take these for its own fields, unless they are in italics.
_DIARY_LABEL = re.compile(r"(?i)\*\*(rule|when|applies to|tags|why)(?::\*\*|\*\*:)")
_LABEL_LINES = re.compile(r"\A(?:\s*\*\*[^\n*]{1,40}(?::\*\*|\*\*:) ?\S*\n)+")
_RUNS_ON = {"item": ("item",), "row": ("columns", "row")}  # from these, without a blank line


class Copyist:
    """Makes the records of one file, and knows which of its lines they hold."""

    def __init__(self, document: Document, kind: PlannedKind) -> None:
        self._document = document
        self._kind = kind
        self.copied: set[int] = set()
        self._by_id: dict[str, Record] = {}
        self._headings = Counter(section.title.name for section in document.sections)
        self._block_count = sum(block.kind != "comment" for block in document.blocks)

    def record(self, excerpt: Excerpt) -> Record:
        """Copy one excerpt. A plan's triggers, paths and tags are added to the author's."""
        document = self._document
        reason = set(chain(*excerpt.why))
        lines = set(chain(*excerpt.lines)) - reason
        self.copied |= lines | reason
        blocks = document.blocks_in(lines)
        first = blocks[0].lines[0] if blocks else min(lines | reason)
        record = Record(f"{document.name}:{first}", excerpt.kind or self._kind)
        why = paragraphs(_joined(document.blocks_in(reason)), self._front_text(reason))
        record.why = re.sub(r"(?i)^(?:- )?\**why\**:\**\s*", "", why)
        if blocks:
            self._copy_body(record, blocks)
        self._copy_front_matter(record, lines, excerpt)
        if not record.text:  # a reason alone is all that the entry states
            record.text, record.why = record.why, ""
        record.address = record.address or f"{document.name}#\n{normalised(record.text)}"
        # In a slug, a secret would not be recognised.
        made_slug = "" if find_secret(record.text) else record.slug or _claim(record.text)
        record.slug = excerpt.slug or made_slug
        record.date = excerpt.date or record.date or wording.day_in_name(document.stem)
        record.retired = excerpt.retired or record.retired
        record.when = "; ".join(filter(None, [record.when, excerpt.when]))
        record.tags += excerpt.tags
        record.applies_to = list(dict.fromkeys(record.applies_to + excerpt.applies_to))
        if record.kind in SESSION_KINDS:  # they have no field for these
            record.text = paragraphs(record.text, record.why, record.when, *record.applies_to)
        return record

    def link_successors(self, records: Iterable[Record]) -> None:
        """Follow each "superseded by D-2" to its record."""
        for record in records:
            if found := re.search(rf"(?i:by)\W+({wording.ID})", record.retired):
                record.successor = self._by_id.get(found[1])

    def _copy_body(self, record: Record, blocks: list[Block]) -> None:
        document = self._document
        context = _context(blocks)
        subject, *rest = blocks[len(context) :]
        section = subject.section
        heading, opening = "", [subject]
        if subject.kind == "row":
            heading, opening = self._row(subject)
        elif subject.kind == "heading" and section.title.name not in PARTS:
            heading, opening = subject.text, []
        elif subject.kind == "item" and all(block.kind != "item" for block in rest):
            opening = [Block("prose", subject.lines, subject.text.removeprefix("[ ] "), section)]
        title = read_title(heading or re.sub(r"\n *(?=[^\W\d])", " ", subject.text))
        statement = _lift_labels(record, _joined(opening + rest))
        record.text = paragraphs(title.text if heading else "", statement)
        first_words = next((block.text for block in opening + rest if block.kind != "heading"), "")
        record.date = title.date or record.date or read_title(first_words).date
        record.retired = record.retired or title.ended
        record.slug = _slug(title, statement)
        self._by_id[title.id] = record
        is_unique = subject.kind == "heading" and self._headings[section.title.name] == 1
        if is_unique and blocks == [b for b in section.whole() if b.kind != "comment"]:
            record.address = f"{document.name}#{section.title.name}"  # it outlasts an edit

        topic = section.parent if subject.kind == "heading" else section
        leads = [block.text.strip("*:： ") for block in context if block.kind != "columns"]
        _keep_sense(record, title, leads, topic.written if topic else "")
        if not (document.is_log or document.bank_role) and subject.kind not in ("item", "row"):
            self._name_after_file(record, title, blocks)
        while topic and topic.parent and topic is not document.top:
            record.date = record.date or topic.title.date
            record.retired = record.retired or topic.title.ended
            record.tags.insert(0, topic.title.text if topic.title.id else topic.title.words)
            self.copied.update(topic.heading[0].lines)
            topic = topic.parent

    def _row(self, row: Block) -> tuple[str, list[Block]]:
        """Make one cell of a row its title, and label the others with their columns' names."""
        header = self._document.columns[row.lines[0]]
        self.copied.update(header.lines)
        pairs = zip_longest(cells(header.text.partition("\n")[0]), cells(row.text), fillvalue="")
        filled = [(column.strip("*:"), text) for column, text in pairs if text]
        main = [cell for cell in filled if label_name(cell[0]) in wording.STATEMENTS - {"mistake"}]
        ids = [cell for cell in filled[:1] if main and re.fullmatch(wording.ID, cell[1])]
        labelled = [f"**{c}:** {text}" for c, text in filled if (c, text) not in ids + main[:1]]
        heading = ": ".join(text for _, text in ids + main[:1])
        return heading, [Block("prose", row.lines, text, row.section) for text in labelled]

    def _name_after_file(self, record: Record, title: Title, blocks: list[Block]) -> None:
        """A whole file has its name. A section such as "Naming" says little without the title."""
        document = self._document
        stated = read_title(document.title)
        name = "-".join(plain_words(wording.STAMP.sub(" ", document.stem.replace("_", "-"))))
        if stated.words not in record.text.partition("\n")[0] and not title.marks_record:
            record.text = f"{stated.text}: {record.text}"
            if stated == document.top.title:
                self.copied.update(*(block.lines for block in document.top.heading))
        if len(blocks) >= self._block_count:
            if name.count("-") > 1 and not (says_little(name) or title.id):
                record.slug = name
            elif stated.words:
                record.slug = _slug(stated, record.text)
        elif document.is_rule_file and title.names_topic and title.words != stated.words:
            topic = stated.words if stated.words and stated.names_topic else name
            record.slug = _claim(f"{topic} {title.words}")

    def _front_text(self, lines: set[int]) -> str:
        document = self._document
        text = document.text_of(document.worded(n for n in lines if n <= document.front_length))
        return text if "\n- " in text else unlisted(text)

    def _copy_front_matter(self, record: Record, lines: set[int], excerpt: Excerpt) -> None:
        """A field holds for each entry of its file. Other lines that were taken stay as text."""
        has_body = bool(record.text or record.why)
        lifted: set[int] = set()
        for found in [] if record.kind in SESSION_KINDS else self._document.fields:
            if found.role == "applies_to":
                record.applies_to += listed(found.values)
            elif found.role == "when" and not excerpt.when:
                record.when = "; ".join(filter(None, [record.when, *found.values]))
            elif found.role == "tags":
                record.tags += listed(found.values)
            elif found.role == "date" and record.date in ("", found.values[0]):
                record.date = found.values[0]
            elif found.role == "why" and has_body and found.lines[0] in lines:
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
        rest = self._front_text(lines - lifted if has_body else lines)
        record.text = paragraphs(record.text, rest)


def _context(blocks: list[Block]) -> list[Block]:
    """Return the heading or the lead-in that one item of a longer list takes along."""
    places = [at for at, block in enumerate(blocks) if block.kind in ("item", "row")]
    if len(places) != 1:
        return []
    before, item = blocks[: places[0]], blocks[places[0]]
    has_fellows = any(b.kind == item.kind and b is not item for b in item.section.blocks)
    is_context = all(block.kind in ("heading", "columns") or block.leads_in for block in before)
    return before if is_context and has_fellows else []


def _keep_sense(record: Record, title: Title, leads: list[str], topic: str) -> None:
    """Apart from "Never", what stands under it would say the opposite, unless it says so itself."""
    is_negated = wording.NEGATED.match(title.words)
    if not (leads or is_negated) and wording.forbidding_word(topic):
        leads = [topic]
    record.text = ": ".join([*leads, record.text])
    if leads and not is_negated and (word := wording.forbidding_word(leads[-1])):
        record.slug = "-".join([*plain_words(re.sub("(?i)^not", "do not", word)), record.slug])


def _joined(blocks: list[Block]) -> str:
    """Join blocks alike, whatever blank lines stood between them. A heading becomes a label."""
    joined = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        runs_on = before and before.kind in _RUNS_ON.get(block.kind, ())
        text = block.written
        if block.kind == "heading":
            text = f"**{block.text.replace('**', '').rstrip(':：?')}:**"
        elif block.kind != "code" and not re.search("```|~~~", text):
            text = re.sub(r"\n\s*\n", "\n\n", text)
        joined += ["\n" if runs_on else "\n\n", text]
    return "".join(joined).strip("\n")


def _lift_labels(record: Record, body: str) -> str:
    """Move what is labelled as a field into the record. Return the rest, in its order."""
    labels = wording.labels_in(markdown.mask_spans(markdown.mask(body)))
    counts = Counter(name for name, _ in labels)
    lead, *parts = cut(body, [label.start() for _, label in labels])
    kept = [lead]
    for (name, label), part in zip(labels, parts, strict=True):
        mark, after = part[: len(label[0])], part[len(label[0]) :]
        end = r"\n|\Z"
        if name in wording.REASONS:  # it runs to the next label, or to the end of its item
            end = r"\n(?=\S)|\Z" if unlisted(mark) != mark else r"\Z"
        value, *rest = re.split(end, after, maxsplit=1)
        # A label that repeats belongs to one part of the entry, and stays there. Tags add up.
        is_field = counts[name] == 1 or name == "tags"
        if value.strip() and is_field and _lift(record, name, mark, value):
            kept += rest
        else:
            kept.append(_DIARY_LABEL.sub(r"_\1:_", mark) + after)
    return re.sub(r"(?<=\S)\n{3,}(?=\S)", "\n\n", "".join(kept)).strip()


def _lift(record: Record, name: str, mark: str, written: str) -> bool:
    """Fill the field that a label names. Say whether that has all the words."""
    value = written.strip()
    if name in wording.DATES and read_date(value).month:
        record.date = record.date or value
    elif name in wording.STATUSES:
        _read_status(record, value)
    if record.kind not in ("decision", "lesson"):
        return False
    if name in wording.REASONS:  # "Root cause" says more than "Why"
        labelled = unlisted(mark).replace("*", "").strip() + written.rstrip()
        record.why = paragraphs(record.why, value if name == "why" else labelled)
    elif name in wording.TAGS:
        record.tags += [tag.strip("`#[] ") for tag in re.split(r"[,，]| (?=#)", value)]
    elif name == "when":
        record.when = value
    elif name in wording.SCOPES and are_paths(listed([value])):
        record.applies_to += listed([value])
    else:
        return False
    return True


def _read_status(record: Record, status: str) -> None:
    if re.match(rf"\W*{wording.ENDED}", status):
        record.retired = one_line(status.replace("*", ""), 300)
    elif record.kind == "decision":
        record.tags += [tag for tag in PENDING_TAGS if plain_words(status)[:1] == [tag]]


def _slug(title: Title, text: str) -> str:
    """Make a claim from the title, or from the text where the title is only a date or a word."""
    claim = _claim(title.words)
    if says_little(claim) or re.fullmatch("[a-z_]+", title.words):  # such as `best_practice`
        is_new_word = title.words not in text[:400] and plain_words(title.words)
        claim = f"{claim}-{_claim(text)}" if is_new_word else _claim(text)
    return "-".join([*plain_words(title.id), claim])


def _claim(text: str) -> str:
    """Pass over lines such as `**Priority**: high`, and over a label, to the first statement."""
    text = unlisted(_LABEL_LINES.sub("", text[:1000]).strip())
    text = re.sub(r"\*\*|~~", "", re.split(r"\n\s*(?:[-*] |\*\*|[a-z_]+: )", text)[0])
    if wording.opening_label(text) in PARTS - {"mistake"} or re.match(r"[a-z_]+: ", text):
        text = re.sub(r"^[^:：]*[:：]", "", text)
    return derive_slug(text)
