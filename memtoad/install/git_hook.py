"""The optional `pre-commit` hook, in git's own file or a hook manager's. It gates people's commits.

Our section goes into a file that stays where it is. Where that is not safe, the user is told what
to add: a hook that is moved or renamed can no longer find its own files.
"""

from __future__ import annotations

import os
import re
import shlex
import textwrap
from typing import NamedTuple

from memtoad import files, symlinks
from memtoad.gate.rule import SKIP_VARIABLE
from memtoad.git import Git
from memtoad.install import yaml_edit
from memtoad.install.git_commands import config_name, program, start_for_team, start_kept
from memtoad.project import CONFIG, Project
from memtoad.text.marked_sections import END, MarkedText, title_of

_STAGED = "check --staged --quiet"
# Asked in the shell, so that it gets a commit past an engine that is broken.
_IS_SKIPPED = f'[ "${{{SKIP_VARIABLE}:-0}}" != 0 ]'
_PRE_COMMIT_ITEM = """\
- repo: local
  hooks:
    - id: {name}
      name: {name}
      language: system
      pass_filenames: false
      always_run: true
      verbose: true
      stages: [pre-commit]
      entry: |
{entry}"""

CREATED = "# Uninstalling Memtoad deletes this file, unless you add to it.\n"
EMPTY_SCRIPT = f"#!/bin/sh\n{CREATED}"
_SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba|da|z|k)?sh\b.*\n")
_LEFTHOOK_KEYS = ("pre-commit", "commands")
_LEFTHOOK_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_LEFTHOOK_ENDINGS = (".yml", ".yaml", ".toml", ".json", ".jsonc")
_YAML_ENDINGS = (".yml", ".yaml")

# The first release renamed some hooks, and ended a script of its own with a call to them.
_MOVED = ".before-memtoad"
_CALL_OF_MOVED = re.compile(r'(?ms)^old="\$0\.before-memtoad"\n.*?^exit \$status\n')


def switch_key(project: Project) -> str:
    """Return the key of git's config that switches the hook on for this clone."""
    return f"{config_name(project)}.gitHook"


def _section_for_git(project: Project) -> str:
    """Return the section for git's own hook.

    The hooks folder may serve other repositories, whose code must not run uninvited. So the
    section does nothing until the clone's own config switches it on.
    """
    call = start_kept(project).call(_arguments(project, f"{_STAGED} || exit 1"), otherwise=":")
    is_off = f'[ "$(git config --local {switch_key(project)})" != true ]'
    # On a branch without Memtoad, the kept engine is still there.
    is_absent = f"! [ -f {shlex.quote(project.prefix + CONFIG)} ]"
    return _marked(project, " ||\n".join([_IS_SKIPPED, is_off, is_absent, call]))


def _section_for_script(project: Project) -> str:
    """Return the section for a shell script that belongs to this repository."""
    call = start_for_team(project).call(_arguments(project, f"{_STAGED} || exit 1"), otherwise=":")
    return _marked(project, f"{_IS_SKIPPED} || {call}")


def _section_for_lefthook(project: Project) -> str:
    """Return a member of lefthook's `commands`. Formatters leave a `|` block as it is."""
    script = textwrap.indent(_whole_script(project, _STAGED), " " * 4)
    return _marked(project, f"{config_name(project)}:\n  run: |\n{script}")


def _section_for_pre_commit(project: Project) -> str:
    """Return an item of pre-commit's `repos`."""
    script = _whole_script(project, "check --pre-commit --quiet")
    entry = textwrap.indent(f"sh -c {shlex.quote(script)}", " " * 8)
    return _marked(project, _PRE_COMMIT_ITEM.format(name=config_name(project), entry=entry))


def _holds(text: str, section: str) -> bool:
    """Say whether a file has the section, however it is indented."""
    return " ".join(section.split()) in " ".join(text.split())


def without_section(project: Project, text: str) -> str:
    """Take out this project's section."""
    return _without_sections(text, title_of(project.prefix))


def has_own_call(project: Project, text: str) -> bool:
    """Say whether the user's own lines run the check for this project."""
    text = _without_sections(text)
    text = re.sub(r"(?m)^\s*(?:#|//).*", "", text)
    call = r"""memtoad\b.*\bcheck\W+(?:staged|pre-commit)|\bid: *["']?memtoad\b"""
    return bool(re.search(call, text)) and project.prefix.rstrip("/") in text


def _whole_script(project: Project, check: str) -> str:
    memtoad = start_for_team(project)
    return (
        f"{_IS_SKIPPED} && exit 0\n"
        f"{memtoad.test} || exit 0\n"
        f"{memtoad.words} {_arguments(project, check)}"
    )


def _arguments(project: Project, check: str) -> str:
    if project.prefix:
        return f"-C {shlex.quote(project.prefix)} {check}"
    return check


def _marked(project: Project, lines: str) -> str:
    return f"{title_of(project.prefix)}\n{lines}\n{END}\n"


def _without_sections(text: str, title: str = "") -> str:
    """Take out the sections of one title, or of any. One that lost its end may hold anything."""
    marked = MarkedText(text)
    ours: list[int] = []
    for section in marked.sections():
        if marked.is_closed(section) and title in ("", marked.bare[section.start]):
            ours += section
    return marked.replaced(ours)


class Place(NamedTuple):
    """A file, and the section that it would get."""

    path: str
    section: str
    keys: tuple[str, ...] = ()  # in a config file, those that the section goes below
    run_by_git: bool = False

    def with_section(self, text: str) -> str | None:
        """Add the section, or return None where the file might not work as it did."""
        if os.path.islink(self.path):  # its target may serve other hooks and repositories
            return None
        if self.keys:
            if not self.path.endswith(_YAML_ENDINGS) or "\0" in text:
                return None
            return yaml_edit.with_block(text, self.keys, self.section)
        if self.run_by_git and not os.path.exists(self.path):
            return EMPTY_SCRIPT.replace(CREATED, self.section + CREATED)
        shebang = _SHELL_SHEBANG.match(text)
        if self.run_by_git and not (shebang and os.access(self.path, os.X_OK)):
            return None
        start = shebang.end() if shebang else 0  # before the script can `exec` or `exit`
        return text[:start] + self.section + text[start:]

    def instructions(self, project: Project) -> str:
        """Say what to add by hand."""
        command = f"{program(project)} {_arguments(project, _STAGED)}"
        if not self.keys:
            return f"Have it run this first, and fail when this fails: {command}"
        below = ".".join(self.keys)
        if not self.path.endswith(_YAML_ENDINGS):
            return f"Set {below}.memtoad.run in it to: {command}"
        # Without the markers the lines are the user's, and no update rewrites them.
        lines = "\n".join(self.section.splitlines()[1:-1])
        return f"Add this below `{below}`:\n{textwrap.indent(lines, '    ')}"


class Places(NamedTuple):
    """Where one clone's hook can be."""

    of_git: str  # where git looks for the hook
    in_effect: Place  # what the next commit runs
    awaited: list[Place]  # of managers that the project uses, and this clone has not installed
    all: list[Place]


def find_places(project: Project) -> Places:
    """Work out who owns the hook that git runs, since its owner will write it again."""
    path = project.path(project.git.ask("rev-parse", "--git-path", "hooks/pre-commit"))
    own = Place(path, _section_for_git(project), run_by_git=True)
    script = _read(path)
    folder = os.path.dirname(path)
    is_husky = os.path.basename(folder) == "_" and os.path.isfile(os.path.join(folder, "h"))
    husky_folder = os.path.dirname(folder) if is_husky else os.path.join(project.top, ".husky")
    husky = Place(os.path.join(husky_folder, "pre-commit"), _section_for_script(project))
    lefthook = Place(_lefthook_config(project), _section_for_lefthook(project), _LEFTHOOK_KEYS)
    pre_commit = Place(
        _pre_commit_config(project, script), _section_for_pre_commit(project), ("repos",)
    )
    # Installing a manager leaves our script behind under one of these names.
    default = os.path.join(project.common_git_dir, "hooks", "pre-commit")
    displaced = [own._replace(path=name) for name in (default, f"{path}.legacy", f"{path}.old")]
    managed = [husky, lefthook, pre_commit]
    everything = [own, *managed, *displaced]
    if is_husky:
        return Places(path, husky, [], everything)
    if "call_lefthook" in script and os.path.exists(lefthook.path):
        return Places(path, lefthook, [], everything)
    if "File generated by pre-commit" in script and os.path.exists(pre_commit.path):
        return Places(path, pre_commit, [], everything)
    awaited = [place for place in managed if os.path.isfile(place.path) and place.path != path]
    return Places(path, own, awaited, everything)


def is_shared(project: Project, path: str) -> bool:
    """Say whether other repositories may use the file, as with a global `core.hooksPath`."""
    return not lies_in(project.top, path) and not lies_in(project.common_git_dir, path)


def lies_in(folder: str, path: str) -> bool:
    """Say whether a file, which may itself be a link, is somewhere below a folder."""
    parent = os.path.join(os.path.realpath(os.path.dirname(path)), "")
    return parent.startswith(os.path.join(os.path.realpath(folder), ""))


def _read(path: str) -> str:
    """Return a file as text that `os.fsencode` turns back into the same bytes."""
    if not os.path.isfile(path):
        return ""
    return os.fsdecode(files.read_bytes(path) or b"")


def _lefthook_config(project: Project) -> str:
    paths = _lefthook_paths(project, "") + _lefthook_paths(project, "-local")
    return next(filter(os.path.exists, paths), paths[0])


def _lefthook_paths(project: Project, suffix: str) -> list[str]:
    paths = []
    for ending in _LEFTHOOK_ENDINGS:
        paths += [os.path.join(project.top, stem + suffix + ending) for stem in _LEFTHOOK_STEMS]
    return paths


def _pre_commit_config(project: Project, script: str) -> str:
    option = re.search(r"(?m)^ARGS=\(hook-impl (?:'--config=(.*?)'|--config=(\S+))", script)
    name = (option[1] or option[2]) if option else ".pre-commit-config.yaml"
    return os.path.normpath(os.path.join(project.top, name))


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
    places = find_places(project)
    path = places.of_git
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
    return os.path.lexists(path + _MOVED) and bool(_CALL_OF_MOVED.search(_read(path)))


def _plan_move_back(project: Project, places: Places, wanted: bool) -> HookPlan:
    """Only hooks that cannot take a section were moved, so the user has to add the call."""
    path = places.of_git
    theirs = _read(path + _MOVED)
    edit = HookEdit(path, files.read_bytes(path), os.fsencode(theirs), moves_back=True)
    if wanted and not has_own_call(project, theirs):
        return HookPlan([edit], [_how_to_add(project, places.in_effect)])
    return HookPlan([edit], [])


def _plan_addition(project: Project, place: Place, edits: list[HookEdit]) -> bool:
    """Say whether the place will call Memtoad."""
    text = _read(place.path)
    current = _CALL_OF_MOVED.sub("", text)
    if current == text and _holds(text, place.section):
        return True
    # Lefthook lays one person's config over the project's.
    personal = _lefthook_paths(project, "-local") if "commands" in place.keys else []
    if has_own_call(project, "\n".join([text, *map(_read, personal)])):
        return True
    if _is_off_limits(project, place.path):
        return False
    new = place.with_section(_without_ours(project, place, text))
    if new is None:
        return False
    edits.append(_edit(place.path, new))
    return True


def _plan_removal(project: Project, place: Place, edits: list[HookEdit]) -> None:
    text = _read(place.path)
    if without_section(project, text) == text or os.path.islink(place.path):
        return
    # In a shared folder the section serves others, and without the switch it does nothing here.
    if is_shared(project, place.path):
        return
    if project.config.is_traceless and _is_off_limits(project, place.path):
        return
    rest = _without_ours(project, place, text)
    is_only_ours = not place.keys and rest == (EMPTY_SCRIPT if place.run_by_git else "")
    edits.append(_edit(place.path, None if is_only_ours else rest))


def _without_ours(project: Project, place: Place, text: str) -> str:
    rest = without_section(project, text)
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
    if not lies_in(project.top, path):
        return False
    if lies_in(project.common_git_dir, path):
        return False
    return not Git(project.top).ignored([path])


def _how_to_add(project: Project, place: Place) -> str:
    name = project.relative(place.path) or place.path
    reason = f"Memtoad cannot safely edit {name}"
    if _is_off_limits(project, place.path):
        reason = f"private mode does not edit {name}"
    return f"People's commits are not checked yet: {reason}. {place.instructions(project)}"
