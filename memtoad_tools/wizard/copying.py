"""The real run. Copier and the installer are child processes, so their output is ours to show."""

import os
import subprocess
import sys
from pathlib import Path

import yaml
from pydantic import BaseModel

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.install.report import REPORT_VARIABLE
from memtoad.project import Project
from memtoad_tools.wizard import checks
from memtoad_tools.wizard.job import Job
from memtoad_tools.wizard.preview import Preview
from memtoad_tools.wizard.questions import Answers
from memtoad_tools.wizard.skill_edits import remember_originals
from memtoad_tools.wizard.source import INSTALLER


class InstallerReply(BaseModel):
    """What the installer left for us. That of the first release leaves nothing."""

    notices: list[str] | None = None
    next_step: str = ""
    error: str = ""


def write_project(job: Job, data: Answers, preview: Preview) -> InstallerReply:
    """Install or update, in whichever way the source allows."""
    if job.first:
        _copy(job, data)
    elif _copier_can_update(job):
        _update(job, data, preview)
    else:
        _copy_over(job, data, preview)
    remember_originals(job.project, preview.rendered)
    return _installer_reply(job)


def _copier_can_update(job: Job) -> bool:
    same_source = job.source.location == (job.recorded or {}).get("_src_path")
    # Copier would take a missing or damaged configuration for an edit, and keep it.
    return job.source.continues and same_source and checks.old_config(job.project).installed


def _copy(job: Job, data: Answers, *options: str) -> None:
    _copier(job, data, "copy", "--overwrite", *options, "--", job.source.location, ".")


def _update(job: Job, data: Answers, preview: Preview) -> None:
    """Run `copier update`, and put back the edits that it drops: to ignored or obsolete skills."""
    edited = preview.skills.contents
    ignored = job.project.git.ignored(list(edited))
    dropped = {}
    for name, content in edited.items():
        if name in ignored or not (preview.rendered / name).exists():
            dropped[name] = content
    try:
        _copier(job, data, "update")
    finally:
        _put_files(job.project, dropped)


def _copy_over(job: Job, data: Answers, preview: Preview) -> None:
    """Update without the template's history, by copying over the old version."""
    try:
        _copy(job, data, "--skip-tasks")
    finally:
        _put_files(job.project, dict.fromkeys(preview.obsolete) | preview.skills.contents)
    _python(job, "-IB", str(job.source.folder / INSTALLER), "update", job.answers_file)


def _put_files(project: Project, contents: dict[str, bytes | None]) -> None:
    by_path = {project.path(name): content for name, content in contents.items()}
    files.write_all(by_path)
    for path in by_path:
        files.remove_empty_folders(os.path.dirname(path), project.root)


def _copier(job: Job, data: Answers, command: str, *arguments: str) -> None:
    data_file = job.scratch / "data.yml"
    data_file.write_text(yaml.safe_dump(data), "utf-8")
    options = ["--trust", "--defaults", "--quiet", f"--data-file={data_file}"]
    options.append(f"--answers-file={job.answers_file}")
    if job.source.commit:
        options.append(f"--vcs-ref={job.source.commit}")
    # -P keeps the project's own modules from standing in for Copier's.
    _python(job, "-P", "-m", "copier", command, *options, *arguments)


def _python(job: Job, *arguments: str) -> None:
    env = {**os.environ, REPORT_VARIABLE: str(_report_file(job))}
    if not os.isatty(0):  # nobody could type a password
        env["GIT_TERMINAL_PROMPT"] = "0"
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=job.project.root,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        cause = _installer_reply(job).error or last_line or "it gave no reason"
        raise MemtoadError(
            "copier_failed",
            f"Copier did not finish: {cause.strip().rstrip('.')}. "
            "`git status` shows what it wrote; fix the cause and run the command again.",
        )


def _installer_reply(job: Job) -> InstallerReply:
    return InstallerReply.model_validate(files.read_state(str(_report_file(job))))


def _report_file(job: Job) -> Path:
    return job.scratch / "report.json"
