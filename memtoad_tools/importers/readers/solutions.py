"""A file of compound-engineering's `docs/solutions/`: one solved problem, which is one lesson."""

import re
from pathlib import PurePath

from memtoad_tools.importers.parsing.chapters import split_chapters
from memtoad_tools.importers.parsing.fields import as_list, as_text, paragraphs
from memtoad_tools.importers.parsing.front_fields import split_fields
from memtoad_tools.importers.records import Record

_LOG_NAME = re.compile(r"(?:(?:critical|common)[-_])?(?:patterns|solutions)", re.I)
_REASON = re.compile(r"\W*(?:root causes?(?: analysis)?|why(?: this (?:works|matters))?)\W*", re.I)
_DATE_FIELDS = ("date", "createddate", "created", "datesolved", "solveddate")


def is_log(path: PurePath) -> bool:
    """Say whether a file collects many lessons, as `critical-patterns.md` does."""
    return bool(_LOG_NAME.fullmatch(path.stem))


def read(text: str, source: str) -> list[Record]:
    """Return the lesson. Its symptoms are its When, and its root cause is its Why."""
    fields, body = split_fields(text)
    heading, chapters = split_chapters(body)
    titles = dict.fromkeys([fields.text("title"), heading])  # they are often the same
    record = Record(source, "lesson", slug=PurePath(source).stem)
    record.date = fields.date(*_DATE_FIELDS)
    record.tags = fields.tags()
    occasions = as_list(fields.take("symptoms", "symptom")) + as_list(fields.take("applieswhen"))
    record.when = "; ".join(map(as_text, occasions))

    statement = list(titles)
    reasons = []
    root_cause = fields.text("rootcause")
    if " " in root_cause:
        reasons.append(root_cause)
    elif root_cause:  # a category such as `logic_error` explains nothing
        fields.rest["root_cause"] = root_cause
    for chapter in chapters:
        if _REASON.fullmatch(chapter.title):
            reasons.append(chapter.body)
        else:
            statement.append(chapter.labelled)
    record.text = fields.after(paragraphs(*statement))
    record.why = paragraphs(*reasons)
    return [record]
