"""Writing the rules that nothing mentions into the managed section."""

import os
from dataclasses import dataclass

from memtoad import files, symlinks
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.install import block
from memtoad.install.shared_files import RULE_FILE
from memtoad.project import Project
from memtoad.text import diff
from memtoad_tools.audit import section
from memtoad_tools.audit.drift import unmentioned
from memtoad_tools.audit.instructions import (
    LOCAL,
    NAMES,
    SHARED,
    Instructions,
    Passage,
    is_the_projects,
)


@dataclass(frozen=True)
class SectionFix:
    """`listed` are the slugs in the section; `left_out` counts the rules that did not fit."""

    file: str
    listed: list[str]
    left_out: int
    diff: str
    dry_run: bool


def fix(
    project: Project, diary: Diary, instructions: list[Instructions], dry_run: bool
) -> SectionFix:
    """Rewrite the section from the diary. Nothing outside its markers changes."""
    name = _target(project, instructions)
    symlinks.require_followable(project, project.path(name))
    path = _real_path(project, name)
    before = files.read_text(path) or ""
    block.find_block(before, name)  # the section must not land inside a block that has no end
    rules = unmentioned(diary, _other_passages(project, instructions, name))
    listed = section.fitting(rules)
    left_out = len(rules) - len(listed)
    hides_agents = name != RULE_FILE and _hides_agents(project, before)
    after = section.with_section(before, name, listed, left_out, hides_agents)
    if after != before:
        if section.find(after, name) is None:
            raise MemtoadError(
                "damaged_section",
                f"{name} ends inside a comment or a code fence, which would hide the rules "
                "section. Close it.",
            )
        files.require_writable(path)
        if not dry_run:
            files.write_all({path: after})
    slugs = [rule.slug for rule in listed]
    return SectionFix(name, slugs, left_out, diff.unified(name, before, after), dry_run)


def _other_passages(project: Project, instructions: list[Instructions], name: str) -> list[Passage]:
    """Return the passages that can stand in for a line of the section in the file `name`."""
    passages = []
    for file in instructions:
        if file.name.endswith(LOCAL) and name != LOCAL:
            continue  # teammates do not get this file
        if _real_path(project, file.name) == _real_path(project, name):
            passages += [passage for passage in file.passages if not passage.managed]
        else:
            passages += file.passages
    return passages


def _target(project: Project, instructions: list[Instructions]) -> str:
    """Choose the file for the section. One that has it already keeps it."""
    names = _private_files(project) if _is_private(project) else _shared_files(instructions)
    if _block_is_in_rule_file(project):
        names.insert(0, RULE_FILE)
    name = next((name for name in names if _has_section(project, name)), names[0])
    if not is_the_projects(project, name):
        raise MemtoadError(
            "outside_project",
            f"{name} is your global file or leads out of the project, so it is left alone. "
            "Give the project a file of its own.",
        )
    return name


def _block_is_in_rule_file(project: Project) -> bool:
    """The installer puts it there when a new CLAUDE.md would silence AGENTS.md files."""
    if not os.path.isfile(project.path(RULE_FILE)):
        return False
    return not _is_private(project) or _is_unshared(project, RULE_FILE)


def _is_private(project: Project) -> bool:
    if project.config.gitignore_mode == "private":
        return True
    return bool(project.git_dir and project.git.ignored([project.diary.lessons]))


def _private_files(project: Project) -> list[str]:
    unshared = [name for name in NAMES if _is_unshared(project, name)]
    if not unshared:
        raise MemtoadError(
            "not_private",
            f"The diary is private, but git would share both {SHARED} and {LOCAL}. "
            f"Add {LOCAL} to .gitignore, and make sure that it is not tracked.",
        )
    existing = [name for name in unshared if os.path.exists(project.path(name))]
    return existing or [unshared[-1]]  # for a new file, the local one is the safer choice


def _shared_files(instructions: list[Instructions]) -> list[str]:
    present = [file.name for file in instructions]
    existing = [name for name in (SHARED, f".claude/{SHARED}") if name in present]
    return existing or [SHARED]


def _has_section(project: Project, name: str) -> bool:
    return section.find(files.read_text(_real_path(project, name)) or "", name) is not None


def _is_unshared(project: Project, name: str) -> bool:
    """A link counts as the file that it leads to. The local file is personal by convention."""
    real = project.relative(_real_path(project, name))
    if real is None or project.git.paths("ls-files", "--", f":(literal){real}"):
        return False
    return real == LOCAL or not project.git_dir or bool(project.git.ignored([real]))


def _real_path(project: Project, name: str) -> str:
    return os.path.realpath(symlinks.through_text_links(project, project.path(name)))


def _hides_agents(project: Project, before: str) -> bool:
    """Claude Code reads AGENTS.md only without a CLAUDE.md, so one that we create passes it on."""
    if not os.path.isfile(project.path("AGENTS.md")):
        return False
    if not any(os.path.exists(project.path(name)) for name in NAMES):
        return True
    # An import that only the section holds is from an earlier run, and has to stay.
    return block.AGENTS_IMPORT in before and (
        block.AGENTS_IMPORT not in block.without_rules_section(before)
    )
