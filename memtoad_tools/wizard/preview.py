"""Working out everything that a run would do, without writing to the project.

Copier has no step before it copies and no rollback, so each refusal has to be met here.
"""

import os
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

import copier
from copier.errors import CopierError

from memtoad import files, fragments
from memtoad.errors import MemtoadError
from memtoad.install import Changes, modes, skills, verb_for
from memtoad.project import ENGINE, Project
from memtoad.text.lines import one_line
from memtoad_tools.installer import engine_files, ignored_engine, updating
from memtoad_tools.installer.answers import choose_diary_dir
from memtoad_tools.installer.planning import plan_run
from memtoad_tools.wizard import checks
from memtoad_tools.wizard.job import Job
from memtoad_tools.wizard.questions import Answers


@dataclass(frozen=True)
class Preview:
    """What a run would do. `conflicts` are the skills in which it would meet an edit."""

    answers: Answers
    changes: Changes
    conflicts: list[str]
    notices: list[str]
    warning: str  # what to hear before anything is written


class _AsRendered(Project):
    """The real project, as the installer will find it once Copier has written."""

    def __init__(self, real: Project, rendered: Path) -> None:
        super().__init__(real.root, real.top, real.git_dir)
        self._rendered = rendered

    def path(self, name: str) -> str:
        is_new_skill = name.startswith(skills.FOLDER) and not os.path.exists(super().path(name))
        if name.startswith(ENGINE) or is_new_skill:
            return str(self._rendered / name)
        return super().path(name)


def preview_run(job: Job, data: Answers) -> Preview:
    """Render into a scratch folder, and plan the installer's edits against the real files."""
    project = job.project
    for name in (job.answers_file, fragments.FILE):
        checks.require_room(project, name)
    answers = _render(job, Path(project.root), data, pretend=True)
    if answers["refusal"]:
        raise MemtoadError("refused", one_line(answers["refusal"]))
    reason = ""
    if answers.get("diary_dir") == "":  # as the installer will
        answers["diary_dir"], reason = choose_diary_dir(project)
        del answers["diary_folder"]
    rendered = Path(tempfile.mkdtemp(dir=job.scratch))
    _render(job, rendered, answers, pretend=False)
    future = _AsRendered(project, rendered)
    ignored_engine.tell_teammates(future)
    plan = plan_run(future, first=job.first, source=job.source.lasting_location)

    copied = engine_files.wanted_copies(str(job.source.folder), future.config.delivery)
    own: dict[str, bytes | None] = dict.fromkeys(updating.rendered_before(project))
    own |= _read_rendered(rendered) | copied
    merged = {}
    if not job.first:
        for name, edit in updating.edits(project, str(job.source.folder), list(own)).items():
            merged[name] = updating.merge(name, edit, own.get(name))
            own[name] = merged[name].text
        own |= dict.fromkeys(updating.deleted_skills(project))
    own |= engine_files.plan_copies(project, copied)
    for name in [*own, *plan.edits.changes()]:  # an update also rewrites files that stay the same
        checks.require_room(project, name)

    notices = [reason, *plan.notices] if reason else list(plan.notices)
    if not job.first:
        notices += modes.mismatches(future)
    notices += [f"The project's own skill {name} would be kept." for name in answers["kept_skills"]]
    notices += [skill.notice for skill in merged.values() if skill.notice]
    conflicts = [name for name, skill in merged.items() if skill.has_conflicts]
    changes = _differences(project, own) | plan.changes()
    warning = ignored_engine.notice(future) if ignored_engine.is_ignored(future) else ""
    return Preview(answers, changes, conflicts, notices, warning)


def _render(job: Job, folder: Path, data: Answers, *, pretend: bool) -> Answers:
    """Return every answer, computed ones included."""
    try:
        with warnings.catch_warnings(action="ignore"):
            worker = copier.run_copy(
                str(job.source.folder),
                folder,
                data,
                answers_file=job.answers_file,
                defaults=True,
                overwrite=True,
                pretend=pretend,
                exclude=["*"] if pretend else [],  # only the answers are wanted
                quiet=True,
                skip_tasks=True,
                unsafe=True,
            )
    except (CopierError, ValueError) as error:
        cause = one_line(str(error)).rstrip(".")
        raise MemtoadError(
            "copier_refused", f"Copier cannot render the template: {cause}. Nothing was written."
        ) from None
    return {**worker.answers.last, **worker.answers.user}


def _read_rendered(rendered: Path) -> dict[str, bytes | None]:
    paths = sorted(path for path in rendered.glob(".claude/**/*") if path.is_file())
    return {path.relative_to(rendered).as_posix(): path.read_bytes() for path in paths}


def _differences(project: Project, wanted: dict[str, bytes | None]) -> Changes:
    changes = {}
    for name, new in wanted.items():
        old = files.read_bytes(project.path(name))
        if old is not None and new is not None and skills.with_lf(old) == skills.with_lf(new):
            continue
        if old != new:
            changes[name] = verb_for(old, new)
    return changes
