"""What `reuse lint` asks of the files that an install adds, in a project that has `LICENSES/`."""

from __future__ import annotations

import glob
import json
import os
import re

from memtoad import fragments
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import builds, git_rules, peek
from memtoad.install.shared_files import (
    ANNOTATIONS,
    MIT_TEXT,
    InstallPlan,
    holds_ours,
    without_ours,
)
from memtoad.project import CONFIG, Project


def plan_licences(plan: InstallPlan, first: bool) -> None:
    """Add the text of our licence, and annotate the files without a header. Call this last."""
    project = plan.project
    if plan.is_private or not os.path.isdir(project.path(os.path.dirname(MIT_TEXT))):
        return
    names = _without_annotation(plan)
    if holds_ours(project, MIT_TEXT) or not _found(project, "LICENSES/MIT.*"):
        text = plan.edits.read(MIT_TEXT) or fragments.find(project, fragments.LICENCE)
        plan.edits.put(MIT_TEXT, text)
    if not names:
        return
    # The diary is the project's own prose, so it can only have terms that the project chose.
    readme = "".join(peek(project, name) for name in _found(project, "README*"))
    holder, licence = _tag(readme, "FileCopyrightText"), _tag(readme, "License-Identifier")
    if not (holder and licence and os.path.isfile(project.path(ANNOTATIONS))):
        if first:
            plan.notices.append(f"For `reuse lint`, choose a licence for: {', '.join(names)}.")
        return
    if not holds_ours(project, ANNOTATIONS):
        plan.notices.append(
            f"{ANNOTATIONS} gives the diary and the new settings your README's licence, {licence}. "
            "To choose another, annotate them yourself and update."
        )
    lines = ["[[annotations]]", "path = [", *(f"  {_quoted(name)}," for name in names), "]"]
    lines.append(f"SPDX-FileCopyrightText = {_quoted(holder)}")
    lines.append(f"SPDX-License-Identifier = {_quoted(licence)}")
    text = git_rules.with_rules(plan.edits.read(ANNOTATIONS), git_rules.section(lines))
    plan.edits.put(ANNOTATIONS, text)


def _without_annotation(plan: InstallPlan) -> list[str]:
    """Of two annotations the later wins, so ours must leave out whatever the project's cover."""
    project = plan.project
    theirs = builds.toml_values(git_rules.without_rules(peek(project, ANNOTATIONS)))
    names = {*project.diary, CONFIG, project.config.answers_file}
    for name in plan.edits.planned():
        text = plan.edits.read(name)
        if without_ours(project, name, text) != text:  # our part may just be leaving it
            names.add(name)
    names -= {*project.ignored_diary_files, LOCAL_SETTINGS}
    return [
        name
        for name in sorted(names)
        if not builds.lists(theirs, "annotations.path", name)
        and not _tag(plan.edits.read(name), "License-Identifier")
    ]


def _found(project: Project, pattern: str) -> list[str]:
    paths = glob.glob(f"{glob.escape(project.root)}/{pattern}")
    return sorted(os.path.relpath(path, project.root) for path in paths if os.path.isfile(path))


def _tag(text: str, name: str) -> str:
    found = re.search(rf"SPDX-{name}:(.*)", text)
    return found[1].strip().removesuffix("-->").strip() if found else ""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
