"""What the chosen mode keeps out of git, against what git really tracks and ignores."""

from __future__ import annotations

import os
import shlex

from memtoad.findings import Finding
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SHARED_SETTINGS
from memtoad.install import agents, engine_copy, skills
from memtoad.install.shared_files import RULE_FILE, Edits, holds_ours
from memtoad.project import CONFIG, ENGINE, Project

_PERSONAL_FILES = ("CLAUDE.md", "CLAUDE.local.md", "settings.local.json")


def tracked(project: Project, names: list[str]) -> list[str]:
    """Return the files that git tracks at or below `names`."""
    if not names:  # git would list every file
        return []
    return project.git.paths("ls-files", "--", *(f":(literal){name}" for name in names))


def findings(project: Project) -> list[Finding]:
    """Find all that is not as the mode has it."""
    messages = mismatches(project) + _no_trace_problems(project)
    errors = [Finding("error", "mode", message) for message in messages]
    return errors + _unshared_hooks(project)


def mismatches(project: Project) -> list[str]:
    """Say what contradicts the mode, and how to change it. Memtoad never untracks a file itself."""
    return _wrongly_tracked(project) + _wrongly_ignored(project)


def _wrongly_tracked(project: Project) -> list[str]:
    mode = project.config.gitignore_mode
    unwanted = list(project.ignored_diary_files)
    if mode == "private":
        unwanted += [ENGINE, project.config.answers_file]
        unwanted += skills.installed_files(project) + engine_copy.code_files(project)
    names = [ENGINE if name.startswith(ENGINE) else name for name in tracked(project, unwanted)]
    if not names:
        return []
    return [
        f"Git still tracks files that {mode} mode ignores. To stop that, run "
        f"`git rm -r --cached {shlex.join(dict.fromkeys(names))}` and commit. Your copies stay, "
        "but teammates lose theirs on the next pull, and history keeps the old text."
    ]


def _wrongly_ignored(project: Project) -> list[str]:
    mode = project.config.gitignore_mode
    wanted = [name for name in project.diary if name not in project.ignored_diary_files]
    messages = []
    for name in project.git.ignored(wanted):
        rule, _, _ = project.git.ask("check-ignore", "-v", name).partition("\t")
        messages.append(
            f"{name} should be committed in {mode} mode, but the rule {rule} "
            "ignores it. Remove that rule, or choose another mode."
        )
    return messages


def _unshared_hooks(project: Project) -> list[Finding]:
    """A rule such as `settings.json` hides the hooks alone. Ignoring `.claude/` has its notice."""
    names = [
        SHARED_SETTINGS,
        *(host.hook_file for host in agents.with_own_hook_file(project.config)),
    ]
    ignored = project.git.ignored([CONFIG, *(name for name in names if holds_ours(project, name))])
    if project.config.gitignore_mode == "private" or not ignored or CONFIG in ignored:
        return []
    message = (
        "Your ignore rules cover the hooks, so teammates would get no briefing and no guards. "
        f"Run `git add -f {shlex.join(ignored)}`, and commit."
    )
    return [Finding("warning", "mode", message)]


def ignored_writing(project: Project) -> list[str]:
    """Return the ignored files that hold someone's own words, to see later if that changed."""
    ignored = project.git.paths("ls-files", "-oi", "--exclude-standard", "--directory")
    personal = [name for name in ignored if name.endswith(_PERSONAL_FILES)]
    names = dict.fromkeys([*project.diary, LOCAL_SETTINGS, *personal])
    return project.git.ignored([name for name in names if os.path.exists(project.path(name))])


def untouchable(project: Project, edits: Edits, names: list[str]) -> list[str]:
    """Return the tracked files, except those that hold lines written in this clone.

    Such lines come out when the answer is switched on. Any others are a teammate's.
    """
    if not project.config.is_traceless:
        return []
    return [name for name in tracked(project, names) if not edits.left_lines_in(name)]


def _no_trace_problems(project: Project) -> list[str]:
    """Say what keeps an installation from working, or from staying out of sight."""
    if not project.config.is_traceless:
        return []
    messages = []
    if _lacks_hooks(project):
        messages.append(
            f"Git tracks {LOCAL_SETTINGS}, so leave_no_trace cannot register the hooks, and there "
            "is no briefing, guard or gate. Untrack that file, or choose delivery=plugin."
        )
    if visible := _visible_files(project):
        messages.append(
            f"Git does not ignore {visible[0]}. Run `doctor --fix`. If that does not help, a `!` "
            "rule in a .gitignore outranks .git/info/exclude: narrow it, or set leave_no_trace "
            "to false."
        )
    return messages


def _lacks_hooks(project: Project) -> bool:
    if not agents.needs_claude_hooks(project.config) or holds_ours(project, LOCAL_SETTINGS):
        return False
    return bool(tracked(project, [LOCAL_SETTINGS]))


def _visible_files(project: Project) -> list[str]:
    names = [*project.diary, ENGINE, project.config.answers_file, *skills.installed_files(project)]
    others = agents.private_files(project.config) + skills.present_copies(project)
    for name in (LOCAL_SETTINGS, "CLAUDE.md", "CLAUDE.local.md", RULE_FILE, *others):
        if holds_ours(project, name):
            names.append(name)
    pathspecs = [f":(literal){name}" for name in names]
    return project.git.paths("ls-files", "--others", "--exclude-standard", "--", *pathspecs)
