"""A file of `.claude/rules/` or `.cursor/rules/`: each section is a lesson for the same files."""

import re
from pathlib import PurePath

from memtoad_tools.importers.parsing.chapters import by_place, split_chapters
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.parsing.front_fields import as_items, split_fields
from memtoad_tools.importers.records import Record

_FILLER = re.compile(r"\b(?:rules|guidelines)$", re.I)  # it would be in every slug


def read(text: str, source: str) -> list[Record]:
    """Return a rule file's lessons."""
    fields, body = split_fields(text)
    globs = as_items(fields.take("paths")) + as_items(fields.take("globs"))
    description = fields.text("description")
    tags = fields.tags()
    if fields.text("alwaysapply").lower() == "true":
        tags.append("always-apply")  # pinning each section would crowd the briefing
    title, chapters = split_chapters(body)
    topic = _FILLER.sub("", title or PurePath(source).stem)

    records = []
    for place, chapter in by_place(chapters, source).items():
        record = Record(place, "lesson")
        if chapter.body:
            # A section such as "Naming" says little without the title of its file.
            heading = ": ".join(filter(None, [title, chapter.title]))
            record.text = paragraphs(heading, chapter.body)
        record.slug = f"{topic} {chapter.title}"
        records.append(record)
    if not records:  # the title or the description is the whole rule
        records.append(Record(source, "lesson", title or description))

    for record in records:
        record.applies_to = list(dict.fromkeys(globs))
        record.when = description
        record.tags = list(tags)
    if first := next((record for record in records if record.text), None):
        first.text = fields.after(first.text)
    return records
