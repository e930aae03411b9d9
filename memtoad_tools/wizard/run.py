"""One run of `init` or `update`, from the first check to the report."""

import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from memtoad import files
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project
from memtoad.text.printing import printable
from memtoad_tools.importers.stores import stores_seen
from memtoad_tools.installer import updating
from memtoad_tools.wizard import checks, dialogue, source
from memtoad_tools.wizard.copying import write_project
from memtoad_tools.wizard.importing import offer_imports
from memtoad_tools.wizard.job import Job
from memtoad_tools.wizard.preview import Preview, preview_run
from memtoad_tools.wizard.questions import (
    AGENTS,
    MODE,
    Answers,
    Question,
    parse_data,
    read_questions,
)
from memtoad_tools.wizard.summary import Summary
from memtoad_tools.wizard.survey import Survey, survey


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


def init(project: Project, request: Request) -> Summary:
    """Set Memtoad up in a project that does not have it."""
    name = checks.answers_name(project, request.answers_file)
    names = (checks.answers_name(project, None), name)
    if any(checks.recorded_answers(project, candidate) for candidate in names):
        raise MemtoadError(
            "already_installed",
            f"Memtoad is already set up in {project.root}. "
            "Run `memtoad update` there to refresh it or to change an answer.",
        )
    with tempfile.TemporaryDirectory(prefix="memtoad-") as folder:
        template = source.for_init(request.source, request.ref, Path(folder))
        summary = _run(Job(project, template, name, None, Path(folder)), request)
    summary.stores = [{"kind": kind, "path": str(path)} for kind, path in stores_seen(project.root)]
    if request.interactive and not (request.defaults or request.dry_run):
        offer_imports(summary)
    return summary


def update(project: Project, request: Request) -> Summary:
    """Bring a project to the template's newest version, with any changed answers."""
    name = checks.answers_name(project, request.answers_file)
    recorded = checks.recorded_answers(project, name)
    if recorded is None:
        raise MemtoadError(
            "not_installed",
            f"{project.path(name)} holds no answers of Memtoad's, so there is nothing to update. "
            "Run `memtoad init` on the project, or name the answers file with -a.",
        )
    if not updating.is_unfinished(project):
        checks.require_clean(project)
    location = str(recorded.get("_src_path") or "")
    version = str(recorded.get("_commit") or "")
    if location.startswith("."):  # Copier records it as typed, and updates from the project's root
        location = project.path(location)
    with tempfile.TemporaryDirectory(prefix="memtoad-") as folder:
        template = source.for_update(request.source, request.ref, Path(folder), location, version)
        return _run(Job(project, template, name, recorded, Path(folder)), request)


def _run(job: Job, request: Request) -> Summary:
    questions = read_questions(job.source.folder)
    data = parse_data(request.data, questions)
    preview = preview_run(job, data)  # before any question, so that a refusal wastes no answers
    found = survey(job.project)
    notices = list(job.source.notices)
    if request.interactive and not request.defaults:
        unanswered = [question for question in questions.values() if question.name not in data]
        data |= _ask(job, unanswered, preview, found)
        preview = preview_run(job, data)
    elif job.first and MODE not in data:
        notices += _about_default_mode(request, preview, found)
    if job.first and AGENTS not in data and found.agents != preview.answers[AGENTS]:
        option = _option(request, AGENTS, ",".join(found.agents))
        notices.append(f"Other agents have files here. Serve them too with {option}.")
    if not job.source.commit:
        notices.append("This template has no git source, so update with `memtoad update`.")

    summary = Summary(
        root=job.project.root,
        first=job.first,
        dry_run=request.dry_run,
        source=job.source.lasting_location,
        commit=job.source.commit or None,
        answers={name: preview.answers[name] for name in questions},
        suggested={MODE: found.mode, "components": found.components, AGENTS: found.agents},
        changes=dict(preview.changes),
        conflicts=preview.conflicts,
        notices=notices,
    )
    if request.dry_run:
        _finish_dry_run(job, preview, summary)
    else:
        _finish_for_real(job, data, summary)
    return summary


def _ask(job: Job, questions: list[Question], preview: Preview, found: Survey) -> Answers:
    if preview.warning:  # while another mode can still be chosen, or the run broken off
        print(printable(f"Warning: {preview.warning}"), file=sys.stderr)
    defaults = dict(preview.answers)
    if job.first:
        defaults[AGENTS] = found.agents
        if any(question.name == MODE for question in questions):
            defaults[MODE] = found.mode
    return dialogue.ask(questions, defaults, found)


def _about_default_mode(request: Request, preview: Preview, found: Survey) -> list[str]:
    """The mode decides what teammates see, so it is never taken without a word."""
    if not (request.defaults or request.dry_run):
        raise UsageError(
            "There is no terminal to ask on. Add --defaults, or choose with "
            f"-d {MODE}={found.mode}. {found.reason}"
        )
    if found.mode == preview.answers[MODE]:
        return []
    return [f"{found.reason} Choose it with {_option(request, MODE, found.mode)}."]


def _option(request: Request, name: str, answer: str) -> str:
    """After a real run it is too late to give `init` an option."""
    option = f"-d {name}={answer}"
    return option if request.dry_run else f"`memtoad update {option}`"


def _finish_dry_run(job: Job, preview: Preview, summary: Summary) -> None:
    summary.notices += preview.notices
    if preview.warning:
        summary.notices.append(preview.warning)
    wanted = {"_src_path": summary.source, "_commit": job.source.version or None}
    wanted |= summary.answers
    if job.recorded is None:
        summary.changes[job.answers_file] = "created"
    elif any(job.recorded.get(key) != value for key, value in wanted.items()):
        summary.changes[job.answers_file] = "updated"


def _finish_for_real(job: Job, data: Answers, summary: Summary) -> None:
    answers_path = job.project.path(job.answers_file)
    before = files.read_bytes(answers_path)
    reply = write_project(job, data)
    summary.notices += reply.notices
    summary.next_step = reply.next_step
    if job.first:
        summary.changes[job.answers_file] = "created"
        return
    if files.read_bytes(answers_path) != before:
        summary.changes[job.answers_file] = "updated"
    unmerged = job.project.git.paths("diff", "--name-only", "--relative", "--diff-filter=U")
    summary.conflicts = sorted({*summary.conflicts, *unmerged})
