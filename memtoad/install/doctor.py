"""Examining an installation, and mending what is safe to mend."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Iterator

from memtoad import files, fragments, interpreter
from memtoad.diary import moving
from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding, Level
from memtoad.hosts import claude_folders, plugins
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS, our_handlers
from memtoad.install import (
    Changes,
    agent_settings,
    agents,
    block,
    builds,
    diary_place,
    engine_copy,
    hook_trial,
    modes,
    peek,
    recorded_source,
    skills,
)
from memtoad.install.clone import exclude_name
from memtoad.install.hook_trial import HookCommand
from memtoad.install.plan import plan_install, write_install
from memtoad.install.shared_files import holds_ours
from memtoad.project import Project, find_project

_FIX = "Run `doctor --fix`."
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)

_TEST = """\
import sqlite3, sys
assert sys.version_info >= (3, 9), "it is older than 3.9"
sqlite3.connect(":memory:").execute("create virtual table t using fts5(x)")
"""
_INSTALL = "Install Python 3.9 or later, with SQLite."


def not_set_up() -> Finding:
    """Say how to install, from the best source that is known."""
    project = find_project(os.getcwd())
    if project and (answers_file := engine_copy.committed_answers(project)):
        command = engine_copy.restore_command(answers_file)
        message = f"This clone lacks Memtoad's files. In the project's root, run: {command}"
        return Finding("error", "not_set_up", message)
    command = "copier copy --trust --defaults -d gitignore_mode=hybrid"
    if not shutil.which("copier"):
        command = f"uvx {command}"
    if plugins.own_plugin():
        command += " -d delivery=plugin"
    command += f" {shlex.quote(plugins.template_source())} ."
    message = f"Memtoad is not set up here. In the project's root, run: {command}"
    if not shutil.which("copier") and not shutil.which("uvx"):
        message += "\nNeither Copier nor uv is installed: `pipx install uv` gets you `uvx`."
    return Finding("error", "not_set_up", message)


def mend(project: Project) -> Changes:
    """Bring the shared files and this clone in line, and return what changed."""
    moving.gather(project)
    plan = plan_install(project)
    write_install(plan)
    return plan.changes()


def examine(project: Project) -> list[Finding]:
    """Return everything that is wrong."""
    return [
        *python_findings(),
        *_programs(project),
        *missing_code(project),
        *outdated_parts(project),
        *registration_faults(project),
        *failed_trials(project),
        *plugin_faults(project),
        *update_conflicts(project),
        *_source(project),
        *_agents(project),
        *modes.findings(project),
        *diary_place.findings(project),
        *builds.findings(project),
        *_unread_text(project),
    ]


def _programs(project: Project) -> Iterator[Finding]:
    if not project.git_dir:
        yield Finding("error", "no_git", "This is not a git repository. Run `git init`.")
    if project.config.mcp_server and not shutil.which("memtoad"):
        cause = "The MCP server needs the `memtoad` command."
        yield Finding("error", "no_command", f"{cause} Run `uv tool install` on Memtoad's clone.")


def _source(project: Project) -> Iterator[Finding]:
    if cause := recorded_source.why_unreachable(project):
        message = (
            f"Only updates need the template, but {cause}. Correct _src_path and _commit in "
            f"{project.config.answers_file}, or run `memtoad update --source SOURCE`."
        )
        yield Finding("warning", "unreachable_source", message)


def _agents(project: Project) -> Iterator[Finding]:
    config = project.config
    for message in agents.notices(config):
        yield Finding("note", "agent", message)
    if config.gitignore_mode != "private":
        return
    for host in agents.with_own_hook_file(config):
        name = host.hook_file
        if modes.tracked(project, [name]) and not holds_ours(project, name):
            message = (
                f"Git tracks {name}, so private mode leaves it alone, and {host.title} runs no "
                f"hook. Untrack that file, or leave {host.name} out of the answer `agents`."
            )
            yield Finding("error", "agent", message)


def _unread_text(project: Project) -> Iterator[Finding]:
    try:
        texts = Diary.read(project).texts
    except MemtoadError as error:
        yield Finding("error", error.code, error.message)
        return
    for name, text in texts.items():
        yield from unread_text(name, text)


def missing_code(project: Project) -> Iterator[Finding]:
    """Find a gap in the engine's files, or an archive that is not the one the launcher names."""
    if project.config.delivery == "plugin":
        return
    advice = "Restore it from git, or run `copier recopy --trust`."
    for name in engine_copy.code_files(project):
        if not os.path.exists(project.path(name)):
            yield Finding("error", "missing_file", f"{name} is missing. {advice}")
            return  # one remedy brings them all back
    if not engine_copy.matches_hash(project):
        message = f"{engine_copy.ARCHIVE} does not match the hash in {engine_copy.LAUNCHER}."
        yield Finding("error", "engine_changed", f"{message} {advice}")


def outdated_parts(project: Project) -> Iterator[Finding]:
    """Find whatever `doctor --fix` or an update would change."""
    try:
        plan = plan_install(project)
        rendered = block.find_block(fragments.read(project, fragments.ROOT_BLOCK), fragments.FILE)
    except MemtoadError as error:
        yield Finding("error", error.code, error.message)
        return
    if rendered and rendered.version < block.VERSION:
        message = f"The block is old (version {rendered.version}). Run `copier update --trust`."
        yield Finding("error", "old_block", message)
    if files.is_masked(project.path(LOCAL_SETTINGS)):
        yield Finding("note", "sandbox", f"A sandbox hides {LOCAL_SETTINGS}, so it is unchecked.")
    for name in plan.edits.changes():
        is_repeat = name == LOCAL_SETTINGS and project.config.gitignore_mode != "private"
        if is_repeat and not holds_ours(project, name):
            message = f"Launched in a subfolder, Claude Code has no hooks until {name} has them."
            yield Finding("note", "subfolder", f"{message} {_FIX}")
            continue
        if name in project.diary:
            state = "is missing"
        elif name.endswith(".md"):
            state = "has the Project Memory block missing, old or twice"
        else:
            state = "has Memtoad's part missing, old or twice"
        yield Finding("error", "out_of_date", f"{name} {state}. {_FIX}")
    for name, verb in plan.clone.changes(project).items():
        state = "Left over" if verb == "removed" else "Missing or out of date"
        level: Level = "error"
        if name == exclude_name(project) and not project.config.is_traceless:
            level = "note"  # on this branch, .gitignore has the same rules
        yield Finding(level, "clone", f"{state}: {name}. {_FIX}")
    for advice in plan.clone.hook.advice:
        # Whoever chose to leave no trace may have no way to follow the advice.
        yield Finding("note" if project.config.is_traceless else "error", "git_hook", advice)


def update_conflicts(project: Project) -> Iterator[Finding]:
    """Find the skills in which an update met an edit."""
    for name in skills.installed_files(project):
        if _CONFLICT_MARKER.search(peek(project, name)):
            message = f"{name} has conflict markers. Choose between the marked lines."
            yield Finding("error", "update_conflict", message)
        if os.path.exists(project.path(f"{name}.rej")):
            message = f"{name}.rej holds edits that an update left out. Apply them and delete it."
            yield Finding("error", "update_conflict", message)


def registration_faults(project: Project) -> Iterator[Finding]:
    """Find settings that switch the hooks off, or run one twice."""
    earlier: list[HookCommand] = []
    for name in _settings_files():
        settings = files.read_state(project.path(name))
        if settings.get("disableAllHooks"):
            yield Finding("error", "hooks_disabled", f"{name} sets disableAllHooks. Remove that.")
        hooks = _hook_commands(settings)
        events = {hook.event for hook in earlier}
        # The host runs an identical command once, but another spelling of it again.
        twice = [hook for hook in hooks if hook not in earlier and hook.event in events]
        if twice:
            advice = "Remove it from that file."
            if name in (SHARED_SETTINGS, LOCAL_SETTINGS):
                advice = "Run `doctor --fix`."
            message = f"{name} registers the {twice[0].event} hook again, so it runs twice."
            yield Finding("error", "double_registration", f"{message} {advice}")
        earlier += hooks


def failed_trials(project: Project) -> Iterator[Finding]:
    """Run the hooks that are registered."""
    hooks = []
    plugin_root = ""
    if project.config.delivery == "project":
        for name in _settings_files():
            hooks += _hook_commands(files.read_state(project.path(name)))
    elif plugin := plugins.own_plugin():
        plugin_root = plugin.folder
        for event, groups in agent_settings.plugin_hooks().items():
            hooks += [HookCommand(event, group["hooks"][0]["command"]) for group in groups]
    else:
        message = "The plugin is not installed. Run `/plugin install memtoad@memtoad`."
        yield Finding("error", "no_plugin", message)
        return
    # The trial needs a repository, and runs each line with sh.
    if not shutil.which("git") or project.config.hook_shell == "powershell":
        return
    advice = "Mend the findings above, or run `copier recopy --trust`."
    failures = hook_trial.failures(project, hooks, plugin_root)
    for host in agents.with_own_hook_file(project.config):
        # Each host gets its own trial, since a hook says a thing only once.
        if own := _hook_commands(files.read_state(project.path(host.hook_file))):
            failures += [f"{host.title}: {text}" for text in hook_trial.failures(project, own, "")]
    for failure in failures:
        yield Finding("error", "hook_failed", f"{failure.rstrip('.')}. {advice}")


def plugin_faults(project: Project) -> Iterator[Finding]:
    """Find our plugin switched off, or the original one switched on."""
    shared, local, personal = map(project.path, _settings_files())
    by_precedence = [local, shared, personal]
    ours = plugins.own_plugin()
    needs_ours = project.config.delivery == "plugin"
    if ours and needs_ours and (path := plugins.disabled_by(ours, by_precedence)):
        message = f"{path} turns the plugin off. Run `/plugin enable {plugins.KEY}`."
        yield Finding("error", "plugin_disabled", message)
    for plugin in plugins.original_plugins():
        elsewhere = plugin.project and os.path.realpath(plugin.project) != project.root
        if not elsewhere and not plugins.disabled_by(plugin, by_precedence):
            message = (
                "The original Memtoad plugin is installed, and its gate and skills would run "
                f"beside these. Remove it: `/plugin marketplace remove {plugin.marketplace}`."
            )
            yield Finding("error", "original_plugin", message)
            return


def _settings_files() -> list[str]:
    personal = os.path.join(claude_folders.config_folder(), "settings.json")
    return [SHARED_SETTINGS, LOCAL_SETTINGS, personal]


def _hook_commands(settings: object) -> list[HookCommand]:
    return [HookCommand(handler.event, handler.command) for handler in our_handlers(settings)]


def python_findings() -> Iterator[Finding]:
    """Say what will not work, unless `python3` does."""
    cause = interpreter.failure(interpreter.USUAL, _TEST)
    if not cause:
        return
    name = interpreter.first_working()
    if name is None:
        message = (
            f"No Python works here: not `python3` ({cause}), `python` or `py -3`. Until one does, "
            f"the hooks recall and check nothing, and the skills fail. {_INSTALL}"
        )
        yield Finding("error", "interpreter", message)
    elif fault := interpreter.failure(name, _TEST):
        yield Finding("error", "interpreter", f"The hooks cannot use `{name}`: {fault}. {_INSTALL}")
    else:
        message = (
            f"`python3` does not work here ({cause}), so the hooks and git use `{name}`. "
            f"The skills name `python3`: their commands fail until the agent tries `{name}`, "
            "which asks for your permission. A `python3` on PATH avoids that."
        )
        yield Finding("note", "interpreter", message)
