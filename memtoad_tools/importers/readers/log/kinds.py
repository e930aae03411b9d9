"""Guessing whether a file holds decisions or lessons."""

import re

from memtoad.diary.model import Kind

_DECISION = re.compile(
    r"(?i)d[eé]ci[sz]|\badrs?\b|architect|rationale|alternatives|entscheid|besluit|решени|决策|决定|決定|결정"
)
_LESSON = re.compile(
    r"(?i)lesson|learn|gotcha|pitfall|mistake|root cause|symptom|lektion|fehler|leçon|lecci|liç"
    r"|урок|教训|踩坑|教訓|교훈"
)


def guess_kind(*clues: str) -> Kind:
    """Go by the first clue that leans one way. Most such files hold lessons."""
    for clue in clues:
        decisions = len(_DECISION.findall(clue))
        lessons = len(_LESSON.findall(clue))
        if decisions != lessons:
            return "decision" if decisions > lessons else "lesson"
    return "lesson"
