"""The optional `pre-commit` hook, which applies the gate to people's commits.

Our section goes into a file that stays where it is. Where that is not safe, the user is told what
to add: a hook that is moved or renamed can no longer find its own files.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from memtoad import files, symlinks
from memtoad.git import Git
from memtoad.install.clone import hook_places, hook_sections
from memtoad.install.clone.hook_places import CREATED, EMPTY_SCRIPT, Place, Places, hook_path
from memtoad.install.formats import yaml_edit
from memtoad.project import Project

# The first release renamed some hooks, and ended a script of its own with a call to them.
_MOVED = ".before-memtoad"
_CALL_OF_MOVED = re.compile(r'(?ms)^old="\$0\.before-memtoad"\n.*?^exit \$status\n')


class HookEdit(NamedTuple):
    """A file before and after. None stands for no file."""

    path: str
    old: bytes | None
    new: bytes | None
    moves_back: bool = False  # the user's renamed hook takes the file's place


class HookPlan(NamedTuple):
    """The edits, and what is left for the user to do."""

    edits: list[HookEdit]
    advice: list[str]


def plan_hook(project: Project, *, wanted: bool) -> HookPlan:
    """Return the edits that leave our section where it is wanted, and nowhere else."""
    places = hook_places.find_places(project)
    path = hook_path(project)
    if _has_moved_hook(path):
        return _plan_move_back(project, places, wanted)
    plan = HookPlan([], [])
    if wanted:
        if not _plan_addition(project, places.in_effect, plan.edits):
            plan.advice.append(_how_to_add(project, places.in_effect))
        for place in places.awaited:
            _plan_addition(project, place, plan.edits)
        # The check would run twice if these kept the section.
        unwanted = {path, f"{path}.legacy"} - {places.in_effect.path}
    else:
        unwanted = {place.path for place in places.all}
    for place in places.all:
        if place.path in unwanted:
            unwanted.remove(place.path)
            _plan_removal(project, place, plan.edits)
    return plan


def write_hook(edit: HookEdit) -> None:
    """Carry out one edit of `plan_hook`."""
    if edit.moves_back:
        files.move(edit.path + _MOVED, edit.path)
        return
    files.write_all({edit.path: edit.new})
    if edit.old is None:
        files.make_executable(edit.path)


def _has_moved_hook(path: str) -> bool:
    return os.path.lexists(path + _MOVED) and bool(_CALL_OF_MOVED.search(hook_places.read(path)))


def _plan_move_back(project: Project, places: Places, wanted: bool) -> HookPlan:
    """Only hooks that cannot take a section were moved, so the user has to add the call."""
    path = hook_path(project)
    theirs = hook_places.read(path + _MOVED)
    edit = HookEdit(path, files.read_bytes(path), os.fsencode(theirs), moves_back=True)
    if wanted and not hook_sections.has_own_call(project, theirs):
        return HookPlan([edit], [_how_to_add(project, places.in_effect)])
    return HookPlan([edit], [])


def _plan_addition(project: Project, place: Place, edits: list[HookEdit]) -> bool:
    """Say whether the place will call Memtoad."""
    text = hook_places.read(place.path)
    current = _CALL_OF_MOVED.sub("", text)
    if current == text and hook_sections.holds(text, place.section):
        return True
    personal = hook_places.personal_lefthook_text(project) if "commands" in place.keys else ""
    if hook_sections.has_own_call(project, f"{text}\n{personal}"):
        return True
    if _is_off_limits(project, place.path):
        return False
    new = place.with_section(_without_ours(project, place, text))
    if new is None:
        return False
    edits.append(_edit(place.path, new))
    return True


def _plan_removal(project: Project, place: Place, edits: list[HookEdit]) -> None:
    text = hook_places.read(place.path)
    if hook_sections.without_section(project, text) == text or os.path.islink(place.path):
        return
    # In a shared folder the section serves others, and without the switch it does nothing here.
    if hook_places.is_shared(project, place.path):
        return
    if project.config.is_traceless and _is_off_limits(project, place.path):
        return
    rest = _without_ours(project, place, text)
    is_only_ours = not place.keys and rest == (EMPTY_SCRIPT if place.run_by_git else "")
    edits.append(_edit(place.path, None if is_only_ours else rest))


def _without_ours(project: Project, place: Place, text: str) -> str:
    rest = hook_sections.without_section(project, text)
    if place.keys:
        return yaml_edit.without_emptied_keys(rest)
    return _CALL_OF_MOVED.sub(CREATED, rest)


def _edit(path: str, new: str | None) -> HookEdit:
    files.require_writable(path)
    symlinks.require_no_text_link(os.path.realpath(path))
    return HookEdit(path, files.read_bytes(path), None if new is None else os.fsencode(new))


def _is_off_limits(project: Project, path: str) -> bool:
    """Private mode changes no hook file that git shows to the team."""
    if project.config.gitignore_mode != "private":
        return False
    if not hook_places.lies_in(project.top, path):
        return False
    if hook_places.lies_in(project.common_git_dir, path):
        return False
    return not Git(project.top).ignored([path])


def _how_to_add(project: Project, place: Place) -> str:
    name = project.relative(place.path) or place.path
    reason = f"Memtoad cannot safely edit {name}"
    if _is_off_limits(project, place.path):
        reason = f"private mode does not edit {name}"
    return f"People's commits are not checked yet: {reason}. {place.instructions(project)}"
