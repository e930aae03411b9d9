"""The lines that call Memtoad before a commit, in each kind of file that can hold them."""

from __future__ import annotations

import re
import shlex
import textwrap

from memtoad.gate.rule import SKIP_VARIABLE
from memtoad.install.clone.git_commands import (
    config_name,
    is_installed_test,
    program,
    start_for_team,
    start_kept,
)
from memtoad.project import Project

_END = "# End Memtoad"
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


def switch_key(project: Project) -> str:
    """Return the key of git's config that switches the hook on for this clone."""
    return f"{config_name(project)}.gitHook"


def for_git(project: Project) -> str:
    """Return the section for git's own hook.

    The hooks folder may serve other repositories, whose code must not run uninvited. So the
    section does nothing until the clone's own config switches it on.
    """
    call = start_kept(project).call(_arguments(project, f"{_STAGED} || exit 1"), otherwise=":")
    is_off = f'[ "$(git config --local {switch_key(project)})" != true ]'
    exits = [_IS_SKIPPED, is_off, f"! {is_installed_test(project)}"]
    return _marked(project, " ||\n".join([*exits, call]))


def for_script(project: Project) -> str:
    """Return the section for a shell script that belongs to this repository."""
    call = start_for_team(project).call(_arguments(project, f"{_STAGED} || exit 1"), otherwise=":")
    return _marked(project, f"{_IS_SKIPPED} || {call}")


def for_lefthook(project: Project) -> str:
    """Return a member of lefthook's `commands`. Formatters leave a `|` block as it is."""
    script = textwrap.indent(_whole_script(project, _STAGED), " " * 4)
    return _marked(project, f"{config_name(project)}:\n  run: |\n{script}")


def for_pre_commit(project: Project) -> str:
    """Return an item of pre-commit's `repos`."""
    script = _whole_script(project, "check --pre-commit --quiet")
    entry = textwrap.indent(f"sh -c {shlex.quote(script)}", " " * 8)
    return _marked(project, _PRE_COMMIT_ITEM.format(name=config_name(project), entry=entry))


def command(project: Project) -> str:
    """Return what a hook in another language has to run."""
    return f"{program(project)} {_arguments(project, _STAGED)}"


def holds(text: str, section: str) -> bool:
    """Say whether a file has the section, however it is indented."""
    return " ".join(section.split()) in " ".join(text.split())


def without_section(project: Project, text: str) -> str:
    """Take out this project's section."""
    start = rf"^ *{re.escape(_title(project))}\r?\n"
    inside = r"(?:(?! *# Memtoad\b).*\n)*?"  # a section that lost its end takes no other with it
    return re.sub(rf"(?m){start}{inside} *{_END}(?:\r?\n|\Z)", "", text)


def has_own_call(project: Project, text: str) -> bool:
    """Say whether the user's own lines run the check for this project."""
    text = re.sub(rf"(?ms)^ *# Memtoad\b.*?{_END}", "", text)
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
    return f"{_title(project)}\n{lines}\n{_END}\n"


def _title(project: Project) -> str:
    """Each project of a repository has a section of its own."""
    return f"# Memtoad {project.prefix}".rstrip()
