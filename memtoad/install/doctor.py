"""Proving an installation, and mending what is safe to mend."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders, plugins
from memtoad.install import block, copies, git_rules, proof, registration, tracking
from memtoad.install.clone import Clone
from memtoad.install.plan import Plan, holds_ours
from memtoad.install.registration import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.project import RENDERED, Project

_FIX = "Run `doctor --fix`."
_PYTHON_TEST = (
    "import sqlite3,sys;assert sys.version_info>=(3,9),'it is older than 3.9';"
    "sqlite3.connect(':memory:').execute('create virtual table t using fts5(x)')"
)


@dataclass(frozen=True)
class Diagnosis:
    """An `error` fails the check; a `note` is advice."""

    level: str
    code: str
    message: str


def not_set_up() -> Diagnosis:
    """Say how to install, from the best source that is known."""
    copier = "copier" if shutil.which("copier") else "uvx copier"
    source = shlex.quote(plugins.template_source())
    delivery = " -d delivery=plugin" if plugins.own_plugin() else ""
    message = (
        f"Memtoad is not set up here. In the project's root, run: {copier} copy --trust --defaults "
        f"-d gitignore_mode=hybrid{delivery} {source} ."
    )
    if not shutil.which("copier") and not shutil.which("uvx"):
        message += "\nNeither Copier nor uv is installed: `pipx install uv` gets you `uvx`."
    return Diagnosis("error", "not_set_up", message)


def mend(project: Project) -> dict[str, str]:
    """Bring the shared files and this clone in line, and return what changed."""
    subfolders = _misses_subfolders(project)
    plan, clone = Plan(project, subfolders=subfolders), Clone(project)
    if subfolders and project.git_dir and not project.git.ignored([LOCAL_SETTINGS]):
        exclude = os.path.relpath(f"{project.common_git_dir}/info/exclude", project.root)
        rules = f"# Memtoad\n/{LOCAL_SETTINGS}\n{git_rules.END}"
        plan.edits.change(
            exclude.replace(os.sep, "/"), lambda text: git_rules.with_rules(text, rules)
        )
    plan.edits.write()
    clone.write()
    return {**plan.edits.changed(), **clone.changed()}


def examine(project: Project) -> list[Diagnosis]:
    """Return everything that is wrong."""
    found = [*_tools(project), *_files(project), *_hooks(project)]
    found += [Diagnosis("error", "mode", message) for message in tracking.mismatches(project)]
    if _misses_subfolders(project):
        message = (
            "If you launch Claude Code in a subfolder, it skips the project's hooks. "
            f"`doctor --fix` adds them to your {LOCAL_SETTINGS} for that."
        )
        found.append(Diagnosis("note", "subfolder", message))
    return found


def _misses_subfolders(project: Project) -> bool:
    """From a subfolder, the host reads only the local settings of the repository's root."""
    applies = project.config.delivery == "project" and project.git_dir and not project.prefix
    tracked = applies and project.git.paths("ls-files", LOCAL_SETTINGS)
    return bool(applies and not tracked and not holds_ours(LOCAL_SETTINGS, project))


def _tools(project: Project) -> Iterator[Diagnosis]:
    try:
        done = subprocess.run(
            ["python3", "-I", "-S", "-c", _PYTHON_TEST],
            capture_output=True,
            errors="replace",
            check=False,
        )
        cause = done.stderr.strip().rpartition("\n")[2] or "it fails" if done.returncode else ""
    except OSError:
        cause = "it is not on PATH"
    if cause:
        message = (
            f"The hooks cannot use `python3`: {cause}. Install Python 3.9 or later, with SQLite."
        )
        yield Diagnosis("error", "interpreter", message)
    if not project.git_dir:
        yield Diagnosis("error", "no_git", "This is not a git repository. Run `git init`.")
    config = project.config
    uses_git = config.gitignore_mode != "private" or config.git_hook
    if (config.mcp_server or (config.delivery == "plugin" and uses_git)) and not shutil.which(
        "memtoad"
    ):
        users = (
            "The MCP server needs" if config.mcp_server else "The merge driver and git hook need"
        )
        message = f"{users} the `memtoad` command. Run `uv tool install` on a clone of Memtoad."
        yield Diagnosis("error" if config.mcp_server else "note", "no_command", message)


def _files(project: Project) -> Iterator[Diagnosis]:
    needed = [n for n in copies.installed_files(project) if not n.startswith(".claude/skills/")]
    if missing := [name for name in needed if not os.path.exists(project.path(name))]:
        message = f"{missing[0]} is missing. Restore it from git, or run `copier recopy --trust`."
        yield Diagnosis("error", "missing_file", message)
    try:
        changes, clone = Plan(project).edits.changed(), Clone(project).changed()
        fragment = files.read_text(project.path(f"{RENDERED}/block-0.md")) or ""
        rendered = block.find_block(fragment, RENDERED)
    except MemtoadError as error:
        yield Diagnosis("error", error.code, error.message)
        return
    if rendered and rendered.version < block.VERSION:
        message = f"The block is old (version {rendered.version}). Run `copier update --trust`."
        yield Diagnosis("error", "old_block", message)
    for name in changes:
        part = "the Project Memory block" if name.endswith(".md") else "Memtoad's part"
        state = "is missing" if name.startswith("diary/") else f"has {part} missing, old or twice"
        yield Diagnosis("error", "out_of_date", f"{name} {state}. {_FIX}")
    for name, verb in clone.items():
        state = "Left over" if verb == "removed" else "Missing or out of date"
        yield Diagnosis("error", "clone", f"{state}: {name}. {_FIX}")


def _hooks(project: Project) -> Iterator[Diagnosis]:
    personal = os.path.join(claude_folders.config_folder(), "settings.json")
    commands: list[tuple[str, str]] = []
    for name in (SHARED_SETTINGS, LOCAL_SETTINGS, personal):
        settings = files.read_state(project.path(name))
        if settings.get("disableAllHooks"):
            yield Diagnosis("error", "hooks_disabled", f"{name} sets disableAllHooks. Remove that.")
        own = [(event, h["command"]) for event, _, _, h in registration.our_handlers(settings)]
        earlier = set(map(_job, commands))
        twice = [hook[0] for hook in own if hook not in commands and _job(hook) in earlier]
        if twice:
            advice = "Remove it from that file." if name == personal else _FIX
            message = f"{name} registers the {twice[0]} hook again, so it runs twice. {advice}"
            yield Diagnosis("error", "double_registration", message)
        commands += own
    plugin_root = ""
    if project.config.delivery == "plugin":
        plugin = plugins.own_plugin()
        if plugin is None:
            message = "The plugin is not installed. Run `/plugin install memtoad@memtoad`."
            yield Diagnosis("error", "no_plugin", message)
            return
        plugin_root, groups = plugin.folder, registration.hook_groups(None)
        commands = [(event, g["hooks"][0]["command"]) for event in groups for g in groups[event]]
    for failure in proof.failures(project, commands, plugin_root) if shutil.which("git") else ():
        advice = "Mend the findings above, or run `copier recopy --trust`."
        yield Diagnosis("error", "hook_failed", f"{failure.rstrip('.')}. {advice}")


def _job(hook: tuple[str, str]) -> tuple[str, str]:
    """Return the event and the script, however the command spells them."""
    return hook[0], hook[1].partition("memtoad_")[2].partition(".")[0]
