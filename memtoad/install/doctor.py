"""Examining an installation, and mending what is safe to mend."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Iterator

from memtoad import files
from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.findings import Finding, Level
from memtoad.hosts import claude_folders, plugins
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS, our_handlers
from memtoad.install import (
    agents,
    block,
    copies,
    hook_trial,
    ignored_engine,
    invitation,
    no_trace,
    python_check,
    recorded_source,
    registration,
    tracking,
)
from memtoad.install.changes import Changes
from memtoad.install.clone import exclude_name
from memtoad.install.hook_trial import HookCommand
from memtoad.install.installer import need_for_command
from memtoad.install.plan import plan_install, read_fragment, write_install
from memtoad.install.shared_files import holds_ours, peek
from memtoad.project import DIARY_FILES, RENDERED, Project, find_project

_FIX = "Run `doctor --fix`."
_CONFLICT_MARKER = re.compile(r"^(<{7}|>{7}) ", re.MULTILINE)


def not_set_up() -> Finding:
    """Say how to install, from the best source that is known."""
    project = find_project(os.getcwd())
    if project and (answers_file := ignored_engine.committed_answers(project)):
        command = ignored_engine.restore_command(answers_file)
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
    plan = plan_install(project, subfolders=_misses_subfolders(project))
    invitation.plan_invitation(plan, recorded_source.read(project).location)
    write_install(plan)
    return plan.changes()


def examine(project: Project) -> list[Finding]:
    """Return everything that is wrong."""
    return [
        *python_check.findings(),
        *_repository(project),
        *_installed_command(project),
        *_missing_code(project),
        *_outdated_parts(project),
        *_settings(project),
        *_failing_hooks(project),
        *_plugins(project),
        *_update_conflicts(project),
        *_source(project),
        *_agents(project),
        *_mode(project),
        *_subfolders(project),
        *_unread_text(project),
    ]


def _unread_text(project: Project) -> Iterator[Finding]:
    try:
        texts = Diary.read(project).texts
    except MemtoadError as error:
        yield Finding("error", error.code, error.message)
        return
    for name, text in texts.items():
        yield from unread_text(name, text)


def _repository(project: Project) -> Iterator[Finding]:
    if not project.git_dir:
        yield Finding("error", "no_git", "This is not a git repository. Run `git init`.")


def _installed_command(project: Project) -> Iterator[Finding]:
    need = need_for_command(project.config)
    if need and not shutil.which("memtoad"):
        # Git falls back to its own merge, but a server that cannot start has no stand-in.
        level: Level = "error" if project.config.mcp_server else "note"
        yield Finding(level, "no_command", f"{need}. Run `uv tool install` on a clone of Memtoad.")


def _missing_code(project: Project) -> Iterator[Finding]:
    if project.config.delivery == "plugin":
        return
    for name in copies.code_files(project) or [copies.MANIFEST]:
        if not os.path.exists(project.path(name)):
            message = f"{name} is missing. Restore it from git, or run `copier recopy --trust`."
            yield Finding("error", "missing_file", message)
            return  # one remedy brings them all back


def _outdated_parts(project: Project) -> Iterator[Finding]:
    try:
        plan = plan_install(project)
        invitation.plan_invitation(plan, recorded_source.read(project).location)
        rendered = block.find_block(read_fragment(project, "block-0.md"), RENDERED)
    except MemtoadError as error:
        yield Finding("error", error.code, error.message)
        return
    if rendered and rendered.version < block.VERSION:
        message = f"The block is old (version {rendered.version}). Run `copier update --trust`."
        yield Finding("error", "old_block", message)
    for name in plan.edits.changes():
        if name in DIARY_FILES:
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
    for advice in plan.clone.advice:
        # Whoever chose to leave no trace may have no way to follow the advice.
        yield Finding("note" if project.config.is_traceless else "error", "git_hook", advice)


def _settings(project: Project) -> Iterator[Finding]:
    earlier: list[HookCommand] = []
    for name in _settings_files():
        settings = files.read_state(project.path(name))
        if settings.get("disableAllHooks"):
            yield Finding("error", "hooks_disabled", f"{name} sets disableAllHooks. Remove that.")
        hooks = _hook_commands(settings)
        jobs = {(hook.event, hook.script) for hook in earlier}
        # The host runs an identical command once, but another spelling of it again.
        twice = [
            hook for hook in hooks if hook not in earlier and (hook.event, hook.script) in jobs
        ]
        if twice:
            advice = (
                _FIX if name in (SHARED_SETTINGS, LOCAL_SETTINGS) else "Remove it from that file."
            )
            message = f"{name} registers the {twice[0].event} hook again, so it runs twice."
            yield Finding("error", "double_registration", f"{message} {advice}")
        earlier += hooks


def _failing_hooks(project: Project) -> Iterator[Finding]:
    hooks = []
    plugin_root = ""
    if project.config.delivery == "project":
        for name in _settings_files():
            hooks += _hook_commands(files.read_state(project.path(name)))
    elif plugin := plugins.own_plugin():
        plugin_root = plugin.folder
        for event, groups in registration.plugin_hooks().items():
            hooks += [HookCommand(event, group["hooks"][0]["command"]) for group in groups]
    else:
        message = "The plugin is not installed. Run `/plugin install memtoad@memtoad`."
        yield Finding("error", "no_plugin", message)
        return
    if not shutil.which("git"):  # the trial needs a repository
        return
    advice = "Mend the findings above, or run `copier recopy --trust`."
    failures = hook_trial.failures(project, hooks, plugin_root)
    for host in agents.with_own_hook_file(project.config):
        # Each host gets its own trial, since a hook says a thing only once.
        if own := _hook_commands(files.read_state(project.path(host.hook_file))):
            failures += [f"{host.title}: {text}" for text in hook_trial.failures(project, own, "")]
    for failure in failures:
        yield Finding("error", "hook_failed", f"{failure.rstrip('.')}. {advice}")


def _plugins(project: Project) -> Iterator[Finding]:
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


def _update_conflicts(project: Project) -> Iterator[Finding]:
    for name in copies.skill_files(project):
        if _CONFLICT_MARKER.search(peek(project, name)):
            message = f"{name} has conflict markers. Choose between the marked lines."
            yield Finding("error", "update_conflict", message)
        if os.path.exists(project.path(f"{name}.rej")):
            message = f"{name}.rej holds edits that an update left out. Apply them and delete it."
            yield Finding("error", "update_conflict", message)


def _source(project: Project) -> Iterator[Finding]:
    if cause := recorded_source.why_unreachable(project):
        message = (
            f"Only updates need the template, but {cause}. Correct _src_path and _commit in "
            f"{project.config.answers_file}, or run `memtoad update --source SOURCE`."
        )
        yield Finding("warning", "unreachable_source", message)


def _agents(project: Project) -> Iterator[Finding]:
    config = project.config
    for message in agents.plugin_notices(config) + agents.approvals(config):
        yield Finding("note", "agent", message)
    if config.gitignore_mode != "private":
        return
    for host in agents.with_own_hook_file(config):
        name = host.hook_file
        if tracking.tracked(project, [name]) and not holds_ours(project, name):
            message = (
                f"Git tracks {name}, so private mode leaves it alone, and {host.title} runs no "
                f"hook. Untrack that file, or leave {host.name} out of the answer `agents`."
            )
            yield Finding("error", "agent", message)


def _mode(project: Project) -> Iterator[Finding]:
    for message in tracking.mismatches(project) + no_trace.problems(project):
        yield Finding("error", "mode", message)


def _subfolders(project: Project) -> Iterator[Finding]:
    if files.is_masked(project.path(LOCAL_SETTINGS)):
        yield Finding("note", "sandbox", f"A sandbox hides {LOCAL_SETTINGS}, so it is unchecked.")
    if _misses_subfolders(project):
        skipped = " and ".join(_parts_in_settings(project))
        message = (
            f"If you launch Claude Code in a subfolder, it skips the project's {skipped}. "
            f"`doctor --fix` adds them to your {LOCAL_SETTINGS} for that."
        )
        yield Finding("note", "subfolder", message)


def _parts_in_settings(project: Project) -> list[str]:
    if "claude" not in project.config.agents:
        return []
    parts = []
    if project.config.delivery == "project":
        parts.append("hooks")
    if project.config.allow_reads:
        parts.append("allow rules")
    return parts


def _misses_subfolders(project: Project) -> bool:
    """From a subfolder, the host reads only the local settings of the repository's root."""
    if not _parts_in_settings(project) or not project.git_dir or project.prefix:
        return False
    if tracking.tracked(project, [LOCAL_SETTINGS]):  # then it is not this person's to change
        return False
    if files.is_masked(project.path(LOCAL_SETTINGS)):
        return False
    return not holds_ours(project, LOCAL_SETTINGS)


def _settings_files() -> list[str]:
    personal = os.path.join(claude_folders.config_folder(), "settings.json")
    return [SHARED_SETTINGS, LOCAL_SETTINGS, personal]


def _hook_commands(settings: object) -> list[HookCommand]:
    return [HookCommand(handler.event, handler.command) for handler in our_handlers(settings)]
