"""Memtoad's rules for git, for the tools that build packages, and for `reuse lint`."""

from __future__ import annotations

import glob
import json
import os
import posixpath
import re

from memtoad import exclude, files, fragments
from memtoad.hosts.claude_settings import LOCAL_SETTINGS
from memtoad.install import agents, builds, git_commands, git_rules, peek, skills
from memtoad.install.shared_files import ANNOTATIONS, MIT_TEXT, Draft, holds_ours
from memtoad.project import CONFIG, ENGINE, Project


def plan_gitignore(draft: Draft) -> None:
    """Keep out of git what the mode does not share."""
    if not draft.project.config.is_traceless:
        _put_rules(draft, ".gitignore", "\n".join(_ignore_lines(draft)))


def plan_attributes(draft: Draft) -> None:
    """Tell git how to merge and check out the files that it tracks."""
    project = draft.project
    if draft.is_private:
        return
    lines = git_commands.merge_attributes(project)
    # Our files are written with LF, so with core.autocrlf every update would leave them dirty.
    for name in (project.config.answers_file, *skills.installed_files(project)):
        lines.append(f"/{name} {git_rules.LF_ENDINGS}")
    _put_rules(draft, ".gitattributes", git_rules.section(lines))


def plan_packages(draft: Draft) -> None:
    """Keep private text and the engine out of packages. Call once the rest is planned."""
    project = draft.project
    if project.config.is_traceless:  # its diary is out of their reach, and their files out of ours
        return
    if os.path.isfile(project.path(builds.NPM_IGNORE)):  # a new one would switch .gitignore off
        _put_rules(draft, builds.NPM_IGNORE, git_rules.section(_npm_rules(draft)))
    if project.ignored_diary_files:
        # Only in a subfolder does this file outrank the list `files` of package.json.
        rules = [f"/{posixpath.basename(name)}" for name in project.diary]
        name = f"{project.config.diary_dir}/{builds.NPM_IGNORE}"
        _put_rules(draft, name, git_rules.section(rules))
    theirs = git_rules.without_rules(peek(project, builds.MANIFEST))
    taken = [name for name in builds.private_files(project) if builds.in_manifest(theirs, name)]
    rules = [f"exclude {name}" for name in taken]
    if builds.in_manifest(theirs, f"{ENGINE}/__main__.py"):
        rules.append(f"prune {ENGINE}")
    if rules:
        _put_rules(draft, builds.MANIFEST, git_rules.section(rules))


def _npm_rules(draft: Draft) -> list[str]:
    """Name what Memtoad added. A file that the project had before is packed as before."""
    project = draft.project
    listed = draft.edits.read(builds.NPM_IGNORE).splitlines()
    changes = draft.edits.changes()
    names = set()
    for name in draft.edits.planned():
        is_ours = changes.get(name) == "created" or f"/{exclude.literal(name)}" in listed
        if is_ours and name != ".gitignore":  # which npm never packs
            names.add(name)
    names |= {*project.diary, *builds.private_files(project)}
    names |= {LOCAL_SETTINGS, project.config.answers_file}
    names |= {f"{skills.folder_of(name)}/" for name in skills.installed_files(project)}
    return [f"/{exclude.literal(name)}" for name in sorted(names)]


def exclude_rules(draft: Draft) -> list[str]:
    """Return the rules that have to hold on every branch. Ask once the settings are planned."""
    project = draft.project
    rules = exclude.diary_rules(project)
    if draft.is_private:
        rules += [line for line in _ignore_lines(draft) if line.startswith("/")]
        return list(dict.fromkeys(rules))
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
    present = skills.present_copies(project)
    names = []
    for name in skills.wanted_copies(project):
        if name in present or not skills.obstacle_to_copy(project, name):
            names.append(name)
    return names


def _put_rules(draft: Draft, name: str, rules: str) -> None:
    draft.edits.put(name, git_rules.with_rules(draft.edits.read(name), rules))


def plan_licences(draft: Draft, first: bool) -> None:
    """Add the text of our licence, and annotate the files without a header. Call this last."""
    project = draft.project
    if draft.is_private or not os.path.isdir(project.path(os.path.dirname(MIT_TEXT))):
        return
    names = _without_annotation(draft)
    if holds_ours(project, MIT_TEXT) or not _found(project, "LICENSES/MIT.*"):
        text = draft.edits.read(MIT_TEXT) or fragments.find(project, fragments.LICENCE)
        draft.edits.put(MIT_TEXT, text)
    if not names:
        return
    # The diary is the project's own prose, so it can only have terms that the project chose.
    readme = "".join(peek(project, name) for name in _found(project, "README*"))
    holder, licence = _tag(readme, "FileCopyrightText"), _tag(readme, "License-Identifier")
    if not (holder and licence and os.path.isfile(project.path(ANNOTATIONS))):
        if first:
            draft.notices.append(f"For `reuse lint`, choose a licence for: {', '.join(names)}.")
        return
    if not holds_ours(project, ANNOTATIONS):
        draft.notices.append(
            f"{ANNOTATIONS} gives the diary and the new settings your README's licence, {licence}. "
            "To choose another, annotate them yourself and run `doctor --fix`."
        )
    lines = ["[[annotations]]", "path = [", *(f"  {_quoted(name)}," for name in names), "]"]
    lines.append(f"SPDX-FileCopyrightText = {_quoted(holder)}")
    lines.append(f"SPDX-License-Identifier = {_quoted(licence)}")
    text = git_rules.with_rules(draft.edits.read(ANNOTATIONS), git_rules.section(lines))
    draft.edits.put(ANNOTATIONS, text)


def _without_annotation(draft: Draft) -> list[str]:
    """Of two annotations the later wins, so ours must leave out whatever the project's cover."""
    project = draft.project
    theirs = builds.toml_values(git_rules.without_rules(peek(project, ANNOTATIONS)))
    names = {*draft.edits.planned(), *project.diary, CONFIG, project.config.answers_file}
    names -= {*project.ignored_diary_files, ".claude/settings.local.json"}
    return [
        name
        for name in sorted(names)
        if not builds.lists(theirs, "annotations.path", name)
        and not _tag(draft.edits.read(name), "License-Identifier")
    ]


def _found(project: Project, pattern: str) -> list[str]:
    paths = glob.glob(f"{glob.escape(project.root)}/{pattern}")
    return sorted(os.path.relpath(path, project.root) for path in paths if os.path.isfile(path))


def _tag(text: str, name: str) -> str:
    found = re.search(rf"SPDX-{name}:(.*)", text)
    return found[1].strip().removesuffix("-->").strip() if found else ""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
