"""Memtoad's rules in `.gitignore`, `.gitattributes` and the clone's exclude file."""

from __future__ import annotations

from memtoad import exclude, files
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SCRIPT_PREFIX
from memtoad.install import agents
from memtoad.install.clone import merge_driver
from memtoad.install.formats import git_rules
from memtoad.install.own_files import fragments, portable_skills, skills
from memtoad.install.plan.draft import Draft
from memtoad.project import ENGINE, Project


def plan_gitignore(draft: Draft) -> None:
    """Keep out of git what the mode does not share."""
    if not draft.project.config.is_traceless:
        _put_rules(draft, ".gitignore", "\n".join(_ignore_lines(draft)))


def plan_attributes(draft: Draft) -> None:
    """Tell git how to merge, check out and show the files that it tracks."""
    project = draft.project
    if draft.is_private:
        return
    lines = merge_driver.attributes(project)
    # Our files are written with LF, so with core.autocrlf every update would leave them dirty.
    for name in (project.config.answers_file, *skills.installed_files(project)):
        lines.append(f"/{name} {git_rules.LF_ENDINGS}")
    for pattern in (f"{ENGINE}/**", f"{SCRIPT_PREFIX}*"):
        lines.append(f"/{pattern} {git_rules.LF_ENDINGS} {git_rules.NOT_FOR_REVIEW}")
    _put_rules(draft, ".gitattributes", git_rules.section(lines))


def exclude_rules(draft: Draft) -> list[str]:
    """Return the rules that have to hold on every branch. Ask once the settings are planned."""
    project = draft.project
    if draft.is_private:
        return [line for line in _ignore_lines(draft) if line.startswith("/")]
    rules = exclude.diary_rules(project)
    is_hidden = files.is_masked(project.path(LOCAL_SETTINGS))
    was_ignored = is_hidden and f"/{LOCAL_SETTINGS}" in exclude.read_rules(project)
    if draft.edits.is_planned(LOCAL_SETTINGS) or was_ignored:
        rules.append(f"/{LOCAL_SETTINGS}")
    return rules


def _ignore_lines(draft: Draft) -> list[str]:
    project = draft.project
    *lines, end = fragments.read(project, fragments.IGNORE_RULES).strip().splitlines()
    if draft.is_private:
        for name in agents.private_files(project.config) + _own_portable_skills(project):
            if f"/{name}" not in lines:
                lines.append(f"/{name}")
    return [*lines, end]


def _own_portable_skills(project: Project) -> list[str]:
    present = portable_skills.present(project)
    names = []
    for name in portable_skills.wanted(project):
        if name in present or not portable_skills.obstacle(project, name):
            names.append(name)
    return names


def _put_rules(draft: Draft, name: str, rules: str) -> None:
    draft.edits.put(name, git_rules.with_rules(draft.edits.read(name), rules))
