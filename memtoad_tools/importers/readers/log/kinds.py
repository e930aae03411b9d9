"""Guessing whether a file holds decisions or lessons."""

import re
from pathlib import PurePosixPath

from memtoad.diary.model import Kind
from memtoad_tools.importers.readers.log.labels import opening_label
from memtoad_tools.importers.readers.log.outline import Section

_DECISION = re.compile(
    r"(?i)d[eé]ci[sz]|\badrs?\b|architect|rationale|alternatives|entscheid|besluit|решени|决策|决定|決定|결정"
)
_LESSON = re.compile(
    r"(?i)lesson|learn|gotcha|pitfall|mistake|root cause|symptom|lektion|fehler|leçon|lecci|liç"
    r"|урок|教训|踩坑|教訓|교훈"
)


def guess_kind(name: str, root: Section) -> Kind:
    """Go by the first clue that leans one way. Most such files hold lessons."""
    title = root.children[0].title if root.children else ""
    labels = []
    for section in root.walk():
        labels += [section.title, *(opening_label(block.content) for block in section.blocks)]
    for clue in (PurePosixPath(name).name, title, "\n".join(labels)):
        decisions = len(_DECISION.findall(clue))
        lessons = len(_LESSON.findall(clue))
        if decisions != lessons:
            return "decision" if decisions > lessons else "lesson"
    return "lesson"
