"""Briefing a context, and keeping a record of what it was given."""

from __future__ import annotations

from memtoad.project import Project
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.shown import Shown


def brief_context(project: Project, request: Request, shown: Shown) -> str:
    """Return the whole briefing."""
    briefing = brief(project, request)
    shown.add_new(list(briefing.in_full))
    if briefing.left_out.get("decision") or briefing.left_out.get("lesson"):
        shown.keep_names(set(briefing.named))
    return briefing.text
