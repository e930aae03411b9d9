"""A repository to import into, and small stores."""

import json

from memtoad.diary.write.save import save
from memtoad.project import Project
from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.markdown.plan import FilePlan
from memtoad_tools.importers.readers.markdown.reading import read_document
from tests.tools.inline_repo import InlineRepo

CMEMORY = ".claude/cmemory"
TOKEN = "ghp_" + "a1B2" * 9


class ImportingRepo(InlineRepo):
    def save(self, **batch):
        save(Project.at(str(self.root)), batch)

    def store_lessons(self, *items):
        """Write cmemory's lessons, the simplest store with which to show what any import does."""
        rows = [{"content": item} if isinstance(item, str) else item for item in items]
        self.write(f"{CMEMORY}/lessons.json", json.dumps(rows))

    def store_profile(self, text):
        self.write(f"{CMEMORY}/profile.json", json.dumps({"content": text}))

    def outcomes(self, *args):
        """Import, and count the records by their outcome."""
        report = self.data("import", *args)
        names = ("added", "updated", "already_there", "skipped")
        return {name: len(report[name]) for name in names if report[name]}


def markdown_entries(text, name="NOTES.md", split=None):
    document = Document(name, text, is_in_bank="memory-bank" in name)
    records = read_document(document, FilePlan(name, split=split)).records
    return [record for record in records if not record.outcome]


def nygard(number, title, status="Accepted"):
    return (
        f"# {number}. {title}\n\nDate: 2026-01-{number:02}\n\n## Status\n\n{status}\n\n"
        f"## Context\n\nReason {number}.\n\n## Decision\n\nWe will.\n\n## Consequences\n\nSome.\n"
    )
