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

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.install import copies, tracking
from memtoad.install.clone import Clone
from memtoad.install.plan import Plan
from memtoad.project import ENGINE, RENDERED, Project
from memtoad_tools.wizard import checks
from memtoad_tools.wizard.questions import Answers
from memtoad_tools.wizard.skills import Carried, carry_edits
from memtoad_tools.wizard.source import Source


@dataclass(frozen=True)
class Rehearsal:
    """`rendered` holds Memtoad's own files; `obsolete` names those that it ships no more."""

    answers: Answers
    rendered: Path
    changes: dict[str, str]
    obsolete: list[str]
    skills: Carried
    notices: list[str]


class _AsRendered(Project):
    """The real project, as the installer will find it once Copier has written."""

    def __init__(self, root: str, rendered: Path) -> None:
        real = Project.at(root)
        super().__init__(real.root, real.top, real.git_dir)
        self._rendered = rendered

    def path(self, name: str) -> str:
        return str(self._rendered / name) if name.startswith(ENGINE) else super().path(name)


def rehearse(
    project: Project, source: Source, answers_file: str, data: Answers, scratch: Path, first: bool
) -> Rehearsal:
    """Render into a scratch folder, and plan the installer's edits against the real files."""
    for name in (answers_file, f"{RENDERED}/gitignore"):
        checks.require_room(project, name)
    answers = _render(source, Path(project.root), answers_file, data, pretend=True)
    if answers["refusal"]:
        raise MemtoadError("refused", " ".join(answers["refusal"].split()))
    rendered = Path(tempfile.mkdtemp(dir=scratch))
    _render(source, rendered, answers_file, answers, pretend=False)
    future = _AsRendered(project.root, rendered)
    plan = Plan(future, first=first)
    old = checks.old_config(project)
    skills = Carried() if first else carry_edits(project, old, rendered)

    wanted: dict[str, bytes | None] = dict.fromkeys(_installed_files(project))
    for path in sorted(rendered.glob(".claude/**/*")):
        if path.is_file():
            wanted[path.relative_to(rendered).as_posix()] = path.read_bytes()
    wanted.update(skills.contents)
    copied = copies.wanted_copies(str(source.folder), future.config.delivery)
    wanted.update(copied)
    wanted.update(copies.plan_copies(project, copied))
    for name in wanted:  # an update also rewrites files that end up the same
        checks.require_room(project, name)
    changes = {name: verb for name, new in wanted.items() if (verb := _change(project, name, new))}
    obsolete = [name for name, verb in changes.items() if verb == "removed"]
    for name in plan.edits.changed():
        checks.require_room(project, name)
    changes |= plan.edits.changed() | Clone(future).changed()
    notices = plan.notices + ([] if first else tracking.mismatches(future))
    notices += [f"The project's own skill {name} would be kept." for name in answers["kept_skills"]]
    return Rehearsal(answers, rendered, changes, obsolete, skills, notices)


def _render(
    source: Source, folder: Path, answers_file: str, data: Answers, *, pretend: bool
) -> Answers:
    """Return every answer, computed ones included."""
    try:
        with warnings.catch_warnings(action="ignore"):
            worker = copier.run_copy(
                str(source.folder),
                folder,
                data,
                answers_file=answers_file,
                defaults=True,
                overwrite=True,
                pretend=pretend,
                exclude=["*"] if pretend else [],  # only the answers are wanted
                quiet=True,
                skip_tasks=True,
                unsafe=True,
            )
    except (CopierError, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise MemtoadError(
            "copier_refused", f"Copier cannot render the template: {cause}. Nothing was written."
        ) from None
    return dict(worker.answers.user) | {
        name: value
        for name, value in worker.answers.last.items()
        if name not in worker.answers.user
    }


def _installed_files(project: Project) -> list[str]:
    """Return the files that the last run rendered, which go unless this one renders them too."""
    names = [f".claude/{path}" for path in checks.old_config(project).shipped]
    names += [f"{RENDERED}/{path.name}" for path in Path(project.path(RENDERED)).glob("block-*.md")]
    return [name for name in names if ".." not in name and os.path.isfile(project.path(name))]


def _change(project: Project, name: str, new: bytes | None) -> str:
    old = files.read_bytes(project.path(name))
    if old is None or new is None:
        return "" if old is new else "created" if old is None else "removed"
    return "updated" if old.replace(b"\r\n", b"\n") != new.replace(b"\r\n", b"\n") else ""
