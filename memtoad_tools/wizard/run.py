"""One run of `init` or `update`, from the first check to the report."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from memtoad import files
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project
from memtoad_tools.importers.locations import stores_seen
from memtoad_tools.wizard import checks, dialogue, source
from memtoad_tools.wizard.copying import Copying
from memtoad_tools.wizard.questions import Answers, parse_data, read_questions
from memtoad_tools.wizard.rehearsal import Rehearsal, rehearse
from memtoad_tools.wizard.skills import remember_originals
from memtoad_tools.wizard.summary import Outcome
from memtoad_tools.wizard.survey import survey

_MODE = "gitignore_mode"


@dataclass(frozen=True)
class Request:
    """The command line. `interactive` means that there is someone to ask."""

    data: list[str] = field(default_factory=list)
    source: str | None = None
    ref: str | None = None
    answers_file: str | None = None
    defaults: bool = False
    interactive: bool = False
    dry_run: bool = False


def init(project: Project, request: Request) -> Outcome:
    """Set Memtoad up in a project that does not have it."""
    name = checks.answers_name(project, request.answers_file)
    if checks.recorded_answers(project, checks.answers_name(project, None)) or (
        checks.recorded_answers(project, name)
    ):
        raise MemtoadError(
            "already_installed",
            f"Memtoad is already set up in {project.root}. "
            "Run `memtoad update` there to refresh it or to change an answer.",
        )
    with tempfile.TemporaryDirectory(prefix="memtoad-") as folder:
        template = source.for_init(request.source, request.ref, Path(folder))
        outcome = _run(project, request, template, name, None, Path(folder))
    outcome.stores = [{"kind": kind, "path": str(path)} for kind, path in stores_seen(project.root)]
    return outcome


def update(project: Project, request: Request) -> Outcome:
    """Bring a project to the template's newest version, with any changed answers."""
    name = checks.answers_name(project, request.answers_file)
    recorded = checks.recorded_answers(project, name)
    if recorded is None:
        raise MemtoadError(
            "not_installed",
            f"{project.path(name)} holds no answers of Memtoad's, so there is nothing to update. "
            "Run `memtoad init` on the project, or name the answers file with -a.",
        )
    checks.require_clean(project)
    location, version = (str(recorded.get(key) or "") for key in ("_src_path", "_commit"))
    if location.startswith("."):  # Copier records it as typed, and updates from the project's root
        location = project.path(location)
    with tempfile.TemporaryDirectory(prefix="memtoad-") as folder:
        template = source.for_update(request.source, request.ref, Path(folder), location, version)
        return _run(project, request, template, name, recorded, Path(folder))


def _run(
    project: Project,
    request: Request,
    template: source.Source,
    name: str,
    recorded: Answers | None,
    scratch: Path,
) -> Outcome:
    first = recorded is None
    questions = read_questions(template.folder)
    data = parse_data(request.data, questions)
    rehearsal = rehearse(project, template, name, data, scratch, first)
    found = survey(project)
    notices = list(template.notices)
    if request.interactive and not request.defaults:
        defaults = rehearsal.answers | ({_MODE: found.mode} if first else {})
        data |= dialogue.ask([q for q in questions.values() if q.name not in data], defaults, found)
        rehearsal = rehearse(project, template, name, data, scratch, first)
    elif first and _MODE not in data:
        if not (request.defaults or request.dry_run):
            raise UsageError(
                "There is no terminal to ask on. Add --defaults, or choose with "
                f"-d {_MODE}={found.mode}. {found.reason}"
            )
        if found.mode != rehearsal.answers[_MODE]:
            notices.append(f"{found.reason} Choose it with -d {_MODE}={found.mode}.")

    answers = {key: rehearsal.answers[key] for key in questions}
    outcome = Outcome(
        root=project.root,
        first=first,
        dry_run=request.dry_run,
        source=template.location,
        commit=template.commit or None,
        answers=answers,
        suggested={_MODE: found.mode, "components": found.components},
        changes=dict(rehearsal.changes),
        conflicts=rehearsal.skills.conflicts,
        notices=notices + rehearsal.skills.notices,
    )
    if not template.commit:
        outcome.notices.append("This template has no git source, so update with `memtoad update`.")
    if request.dry_run:
        outcome.notices += rehearsal.notices
        if recorded is None or _is_outdated(recorded, answers, template):
            outcome.changes[name] = "created" if first else "updated"
        return outcome
    before = files.read_bytes(project.path(name))
    copying = Copying(project, template, name, data, scratch)
    outcome.hear(_write(project, copying, template, recorded, rehearsal))
    if files.read_bytes(project.path(name)) != before:
        outcome.changes[name] = "created" if first else "updated"
    unmerged = project.git.paths("diff", "--name-only", "--relative", "--diff-filter=U")
    outcome.conflicts = [] if first else sorted({*outcome.conflicts, *unmerged})
    return outcome


def _write(
    project: Project,
    copying: Copying,
    template: source.Source,
    recorded: Answers | None,
    rehearsal: Rehearsal,
) -> str:
    if recorded is None:
        printed = copying.copy()
    elif (
        template.continues
        and template.location == recorded.get("_src_path")
        # Copier would take a missing or damaged configuration for an edit, and keep it.
        and checks.old_config(project).installed
    ):
        printed = copying.update(rehearsal)
    else:
        printed = copying.recopy(rehearsal)
    remember_originals(project, rehearsal.rendered)
    return printed


def _is_outdated(recorded: Answers, answers: Answers, template: source.Source) -> bool:
    wanted = {**answers, "_src_path": template.location, "_commit": template.version or None}
    return any(recorded.get(key) != value for key, value in wanted.items())
