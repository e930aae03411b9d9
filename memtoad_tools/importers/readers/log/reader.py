"""Reading one markdown file into records."""

import re
from collections import Counter
from dataclasses import replace

from memtoad.diary.model import Kind
from memtoad.diary.slugs import derive_slug, plain_words, says_little
from memtoad.diary.write.identity import normalised
from memtoad.text.lines import one_line
from memtoad.text.markdown import split_front_matter
from memtoad.text.secrets import find_secret
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.log.kinds import guess_kind
from memtoad_tools.importers.readers.log.labels import USUAL_PARTS, opening_label, read_parts
from memtoad_tools.importers.readers.log.outline import parse_outline
from memtoad_tools.importers.readers.log.passages import Passage, Topics
from memtoad_tools.importers.readers.log.shapes import cut_passages
from memtoad_tools.importers.readers.log.titles import ENDED, ID, Title, read_title
from memtoad_tools.importers.records import PENDING_TAGS, Record, skipped

_QUOTED = 50  # characters; enough to recognise a skipped passage by
_LONGEST_TITLE = 300  # characters of a bullet's first line that can hold its id, date and claim
_ENDED_STATUS = re.compile(rf"\W*{ENDED}")
_ENDED_TOPIC = re.compile(
    r"(?i)\W*(?:superseded|retired|obsolete|reversed)(?: decisions| lessons| entries)?\W*"
)
_FORBIDDING_TOPIC = re.compile(
    r"(?i)\b(?:not|never|don['’]?ts?|avoid|anti-?patterns?|forbidden|nicht|nie)\b"
)
_SUCCESSOR = re.compile(rf"(?i:by)\W+({ID})")


def read_log(text: str, name: str, kind: Kind | None = None) -> list[Record]:
    """Return a record for each entry and each skipped part. `name` is the file's, for reports."""
    records = []
    document = split_front_matter(text)
    # Without a field, or with a heading, the two `---` are rules with entries between them.
    if re.match(r"\s*[\w-]+ ?[:=]", document.fields) and "\n## " not in document.front:
        records.append(skipped(f"{name}:1", "it is front matter"))
        text = "\n" * document.front.count("\n") + document.body
    root = parse_outline(text)
    kind = kind or guess_kind(name, root)
    by_id = {}
    for passage in cut_passages(root):
        source = f"{name}:{passage.line}"
        if passage.skip_reason:
            records.append(skipped(source, _explained(passage)))
            continue
        title = _title_of(passage)
        record = _record(passage, title, source, kind)
        record.address = f"{name}#{normalised(title.text)}"
        records.append(record)
        by_id[title.id] = record
    _tell_namesakes_apart(records)
    for record in records:
        if found := _SUCCESSOR.search(record.retired):
            record.successor = by_id.get(found[1])
    return records


def _explained(passage: Passage) -> str:
    text = passage.heading or passage.body
    if find_secret(text):  # cut short, it would no longer be recognised
        return passage.skip_reason
    return f'{passage.skip_reason} ("{one_line(text, _QUOTED)}")'


def _title_of(passage: Passage) -> Title:
    if passage.heading:
        return read_title(passage.heading)
    return _opening_title(passage.body)


def _opening_title(text: str) -> Title:
    return read_title(text.partition("\n")[0][:_LONGEST_TITLE])


def _record(passage: Passage, title: Title, source: str, kind: Kind) -> Record:
    parts = read_parts(passage.body)
    record = Record(source, kind, parts.text, parts.why, title.date or parts.date)
    if passage.heading:
        record.text = paragraphs(title.text, parts.text)
    if not record.text:  # a reason alone is all that the entry states
        record.text = record.why
        record.why = ""
    nearest_topic = passage.topics[-1].words if passage.topics else ""
    if not passage.heading and _FORBIDDING_TOPIC.search(nearest_topic):
        # Apart from its heading, a bullet under "Never" would say the opposite.
        record.text = f"{nearest_topic}: {record.text}"
        title = replace(title, words=f"{nearest_topic} {title.words}")
    record.slug = _slug(title, parts.text)
    record.date = record.date or _opening_title(parts.text).date
    record.tags = [topic.text if topic.id else topic.words for topic in passage.topics] + parts.tags
    record.tags += [tag for tag in PENDING_TAGS if plain_words(parts.status)[:1] == [tag]]
    record.retired = _ending(parts.status, title, passage.topics)
    for topic in reversed(passage.topics):
        record.date = record.date or topic.date
    return record


def _ending(status: str, title: Title, topics: Topics) -> str:
    """Return the words with which an entry's status, heading or topic says that it has ended."""
    if _ENDED_STATUS.match(status):
        return one_line(status.replace("*", ""), _LONGEST_TITLE)
    if title.ended:
        return title.ended
    for topic in reversed(topics):
        if _ENDED_TOPIC.fullmatch(topic.words):
            return topic.words
    return ""


def _slug(title: Title, text: str) -> str:
    """Make a claim from the title, or from the text where the title is only a date or a word."""
    if find_secret(title.text) or find_secret(text):  # in a slug, it would not be recognised
        return "-".join(plain_words(title.id))
    claim = _claim(title.words)
    if says_little(claim):
        claim = _claim(text)
        if title.words not in text and plain_words(title.words):
            claim = f"{_claim(title.words)}-{claim}"
    return "-".join([*plain_words(title.id), claim])


def _claim(text: str) -> str:
    text = re.sub(r"\*\*|~~", "", text[:_LONGEST_TITLE].strip())
    if opening_label(text) in USUAL_PARTS:
        text = re.sub(r"^[^:：]*[:：]", "", text)
    return derive_slug(text)


def _tell_namesakes_apart(records: list[Record]) -> None:
    """A title finds an entry again after an edit, but only if no other entry has it."""
    counts = Counter(record.address for record in records)
    for record in records:
        if record.address and (counts[record.address] > 1 or record.address.endswith("#")):
            record.address += f"\n{normalised(record.text)}"
