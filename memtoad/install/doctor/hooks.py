"""Whether each hook runs, works, and runs only once."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator

from memtoad import files
from memtoad.findings import Finding
from memtoad.hosts import claude_folders, plugins
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS, our_handlers
from memtoad.install import agents
from memtoad.install.doctor import hook_trial
from memtoad.install.doctor.hook_trial import HookCommand
from memtoad.install.formats import hook_settings
from memtoad.project import Project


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
        for event, groups in hook_settings.plugin_hooks().items():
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
