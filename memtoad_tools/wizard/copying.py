"""The real run. Copier and the installer are child processes, so their output is ours to show."""

import os
import subprocess
import sys
from pathlib import Path

import yaml
from pydantic import BaseModel

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad_tools.installer import updating
from memtoad_tools.installer.run import REPORT_VARIABLE
from memtoad_tools.wizard import checks
from memtoad_tools.wizard.job import Job
from memtoad_tools.wizard.questions import Answers
from memtoad_tools.wizard.source import INSTALLER


class InstallerReply(BaseModel):
    """What the installer left for us."""

    notices: list[str] = []
    next_step: str = ""
    error: str = ""


def write_project(job: Job, data: Answers) -> InstallerReply:
    """Install or update, in whichever way the source allows."""
    if job.first:
        _copy(job, data)
    elif _copier_can_update(job):
        _copier(job, data, "update")
    else:
        _copy_over(job, data)
    return _installer_reply(job)


def _copier_can_update(job: Job) -> bool:
    if updating.is_unfinished(job.project):  # Copier would take its own leftovers for edits
        return False
    same_source = job.source.location == (job.recorded or {}).get("_src_path")
    # Copier would take a missing or damaged configuration for an edit, and keep it.
    return job.source.continues and same_source and checks.old_config(job.project).installed


def _copy(job: Job, data: Answers, *options: str) -> None:
    _copier(job, data, "copy", "--overwrite", *options, "--", job.source.location, ".")


def _copy_over(job: Job, data: Answers) -> None:
    """Update without the template's history, by copying over the old version."""
    installer = ("-IB", str(job.source.folder / INSTALLER))
    _python(job, *installer, "check", job.answers_file)
    _copy(job, data, "--skip-tasks")
    _python(job, *installer, "update", job.answers_file)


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
