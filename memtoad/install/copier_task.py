"""The installer. Copier renders fragments and runs this, which alone touches the user's files.

Usage: copier_task.py copy|check|update ANSWERS_FILE [REFUSAL]
"""

from __future__ import annotations

import os
import subprocess
import sys

TEMPLATE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
if __name__ == "__main__":
    sys.path.insert(0, TEMPLATE)

from memtoad.errors import MemtoadError
from memtoad.install import copies, tracking
from memtoad.install.clone import Clone
from memtoad.install.plan import Plan
from memtoad.project import CONFIG, DIARY_FILES, RENDERED, Project


def main(step: str, answers_file: str, refusal: str = "") -> int:
    """Run one step, and return the exit code."""
    try:
        if refusal:
            raise MemtoadError("refused", refusal)
        if step == "check":
            _check(Project.at("."))
        else:
            if step == "update":
                _bring_back_ignored_files(Project.at("."), answers_file)
            _say(_install(Project.at("."), first=step == "copy"))
    except MemtoadError as error:
        again = "run the same command again"
        if step == "update":  # Copier has moved on already, and refuses a dirty tree
            again = f"run `{Project.at('.').command} doctor --fix`"
        _say([f"Memtoad stopped: {error}", f"None of your files was changed. Then {again}."], True)
        return 1
    return 0


def _check(project: Project) -> None:
    """Meet a damaged file before Copier starts an update, which it cannot roll back."""
    try:
        Plan(project)
        copies.plan_copies(project, copies.wanted_copies(TEMPLATE, project.config.delivery))
    except MemtoadError as error:
        if error.code not in ("not_installed", "bad_config"):  # the update mends these
            raise


def _bring_back_ignored_files(project: Project, answers_file: str) -> None:
    """An update deletes the rendered files that git ignores, as if the user had removed them."""
    names = [CONFIG]
    if os.path.exists(project.path(CONFIG)):
        fragments = ("gitignore", "block-0.md", *map(os.path.basename, DIARY_FILES))
        names += [f".claude/{path}" for path in project.config.shipped]
        names += [f"{RENDERED}/{name}" for name in fragments]
    missing = [name for name in names if not os.path.exists(project.path(name))]
    if CONFIG in missing or (missing and project.git.ignored(missing)):
        options = ["--quiet", "--defaults", "--skip-tasks", "--trust", "--skip=*", "--vcs-ref=HEAD"]
        command = [sys.executable, "-I", "-m", "copier", "copy", *options, "-a", answers_file]
        if subprocess.run([*command, TEMPLATE, "."], check=False).returncode:
            raise MemtoadError(
                "restore_failed", "Run `copier recopy --trust` to restore its files."
            )


def _install(project: Project, *, first: bool) -> list[str]:
    config = project.config
    present = [name for name in DIARY_FILES if os.path.exists(project.path(name))]
    wanted = copies.wanted_copies(TEMPLATE, config.delivery)
    copies.write_copies(project, copies.plan_copies(project, wanted))
    was_ignored = tracking.ignored_notes(project)
    plan, clone = Plan(project, first=first), Clone(project)
    plan.edits.write()
    clone.write()
    changes = {**plan.edits.changed(), **clone.changed()}
    notices = plan.notices + tracking.mismatches(project) + tracking.unshared_notice(project)
    if exposed := tracking.exposed(project, was_ignored):
        notices.append(
            f"No longer ignored, so read before you commit: {', '.join(exposed)}. A teammate who "
            "has an ignored copy should move it aside before pulling, or git overwrites it."
        )
    notices += [
        f"The project already has a skill called {n}; it was kept." for n in config.kept_skills
    ]
    if config.mcp_server or (config.delivery == "plugin" and config.gitignore_mode != "private"):
        users = (
            "The MCP server needs" if config.mcp_server else "The merge driver and git hook need"
        )
        notices.append(
            f"{users} the `memtoad` command on PATH (`uv tool install` your Memtoad clone)."
        )
    if not project.git_dir:
        notices.append(
            f"This is not a git repository. After `git init`, run `{project.command} doctor --fix`."
        )
    lines = [
        f"Memtoad is {'installed' if first else 'up to date'}, in {config.gitignore_mode} mode."
    ]
    lines += [f"  {verb:8} {name}" for name, verb in changes.items()]
    lines += [f"Note: {notice}" for notice in notices]
    if not first:
        return [*lines, "Next: review the changes, if there are any, and commit them."]
    start = "/startup" if present else "/bootstrap to write the first entries"
    commit = ".gitignore" if config.gitignore_mode == "private" else "the new files"
    return [*lines, f"Next: commit {commit}, start Claude Code here and run {start}."]


def _say(lines: list[str], is_error: bool = False) -> None:
    stream = sys.stderr if is_error else sys.stdout
    stream.buffer.write(("\n".join(lines) + "\n").encode(stream.encoding, "replace"))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
