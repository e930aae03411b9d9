"""The real run. Copier and the installer are child processes, so their output is ours to show."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import Project
from memtoad_tools.wizard.questions import Answers
from memtoad_tools.wizard.rehearsal import Rehearsal
from memtoad_tools.wizard.source import Source


class Copying:
    """The three ways to run Copier on a project. Each returns what the installer printed."""

    def __init__(
        self, project: Project, source: Source, answers_file: str, data: Answers, scratch: Path
    ) -> None:
        self._project, self._source, self._answers_file = project, source, answers_file
        data_file = scratch / "data.yml"
        data_file.write_text(yaml.safe_dump(data), "utf-8")
        self._options = ["--trust", "--defaults", "--quiet", f"--data-file={data_file}"]
        self._options += [f"--answers-file={answers_file}"]
        self._options += [f"--vcs-ref={source.commit}"] if source.commit else []

    def copy(self, *options: str) -> str:
        """Install for the first time."""
        return self._copier("copy", "--overwrite", *options, "--", self._source.location, ".")

    def update(self, rehearsal: Rehearsal) -> str:
        """Run `copier update`, and put back the edits that it drops: those that git ignores."""
        contents = rehearsal.skills.contents
        dropped = {name for name in contents if not (rehearsal.rendered / name).exists()}
        dropped.update(self._project.git.ignored(list(contents)))
        try:
            return self._copier("update")
        finally:
            self._settle({name: contents[name] for name in dropped}, [])

    def recopy(self, rehearsal: Rehearsal) -> str:
        """Update without the template's history, by copying over the old version."""
        installer = self._source.folder / "memtoad/install/copier_task.py"
        try:
            self.copy("--skip-tasks")
        finally:
            self._settle(rehearsal.skills.contents, rehearsal.obsolete)
        return self._python("-IB", str(installer), "update", self._answers_file)

    def _settle(self, contents: dict[str, bytes | None], obsolete: list[str]) -> None:
        project = self._project
        changes = {project.path(name): contents.get(name) for name in [*obsolete, *contents]}
        files.write_all(changes)
        for path in changes:
            files.remove_empty_folders(os.path.dirname(path), project.root)

    def _copier(self, command: str, *arguments: str) -> str:
        # -P keeps the project's own modules from standing in for Copier's.
        return self._python("-P", "-m", "copier", command, *self._options, *arguments)

    def _python(self, *arguments: str) -> str:
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self._project.root,
            env={**os.environ, "GIT_TERMINAL_PROMPT": str(int(os.isatty(0)))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            check=False,
        )
        if done.returncode:
            lines = done.stderr.strip().splitlines() or ["it gave no reason"]
            cause = next((line for line in lines if line.startswith("Memtoad stopped")), lines[-1])
            raise MemtoadError(
                "copier_failed",
                f"Copier did not finish: {cause.strip().rstrip('.')}. "
                "`git status` shows what it wrote; fix the cause and run the command again.",
            )
        return done.stdout
