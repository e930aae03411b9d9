"""`verify`. It reads a project's engine, and runs none of it."""

from argparse import Namespace

from memtoad import __version__, build
from memtoad.commands import Result
from memtoad.errors import MemtoadError
from memtoad.project import current_project
from memtoad_tools.installer import engine_files

_LISTED = 20


def run(args: Namespace) -> Result:
    project = current_project().installation
    if not project.config.installed or project.config.delivery == "plugin":
        raise MemtoadError("no_engine", "This project holds no engine, so there is none to verify.")
    differences = engine_files.differences(project, build.FOLDER)
    data = {"ok": not differences, "version": __version__, "differences": differences}
    subject = "The project's engine, launcher and hook script"
    if not differences:
        return Result(data, f"{subject} are exactly those of this command, {__version__}.")
    lines = [f"{subject} are not those of this command, {__version__}. These differ:"]
    lines += [f"  {name}" for name in differences[:_LISTED]]
    if len(differences) > _LISTED:
        lines.append(f"  and {len(differences) - _LISTED} more, which --json lists")
    lines.append(
        f"Install the command from the commit that {project.config.answers_file} names, and try "
        "again. `memtoad update` replaces the project's copy."
    )
    return Result(data, "\n".join(lines), code=1)
