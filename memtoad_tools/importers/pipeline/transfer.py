"""One import: prepare the records, place them, and save the news in a single batch."""

from dataclasses import dataclass
from pathlib import Path

from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.findings import Finding
from memtoad.project import Project
from memtoad.text.secrets import find_secret
from memtoad_tools.importers.pipeline.ledger import Ledger
from memtoad_tools.importers.pipeline.placement import Placement
from memtoad_tools.importers.pipeline.preparation import prepare
from memtoad_tools.importers.records import Record, RecordOutcome


@dataclass(frozen=True)
class ImportReport:
    """Every record of the store with its outcome, and what `save` had to say."""

    records: list[Record]
    warnings: list[str]
    diff: str

    def with_outcome(self, outcome: RecordOutcome) -> list[Record]:
        """Return the records that ended this way, in the store's order."""
        return [record for record in self.records if record.outcome == outcome]


def transfer(
    project: Project,
    store: Path,
    records: list[Record],
    *,
    dry_run: bool = False,
    replace: bool = False,
    allow_secrets: bool = False,
) -> ImportReport:
    """Settle every record, and save those that are new."""
    ledger = Ledger(project, store)
    for record in records:
        if record.outcome is None:  # its reader may have skipped it
            prepare(record, allow_secrets=allow_secrets)
    batch = Placement(Diary.read(project), records, ledger, replace=replace).batch()
    saved = save(project, {**batch, "allow_secrets": allow_secrets}, dry_run=dry_run)
    if not dry_run:
        ledger.remember()
    for number, record in enumerate(records, 1):
        _make_reportable(record, number)
    return ImportReport(records, _condensed(saved.warnings), saved.diff)


def _make_reportable(record: Record, number: int) -> None:
    """A file name or an id can hold a secret too, and a report ends up in logs."""
    if find_secret(record.source):
        record.source = f"record {number}"
    withheld = "the details are left out, as they hold a secret"
    remarks = [withheld if find_secret(remark) else remark for remark in record.remarks]
    record.remarks = list(dict.fromkeys(remarks))


def _condensed(warnings: list[Finding]) -> list[str]:
    """Most stores have no Why at all, and a line for each entry would bury the rest."""
    others = [warning.message for warning in warnings if warning.code != "missing_why"]
    count = len(warnings) - len(others)
    if not count:
        return others
    subject = "1 entry has" if count == 1 else f"{count} entries have"
    summary = f"{subject} no Why, as no label for one was found. `memtoad check` lists them."
    return [summary, *others]
