"""The skills, for the hosts that do not look in `.claude/skills`.

They are copies because git checks a link out as text on Windows. Each is made from the project's
own `.claude/skills`, so a team's edits reach every host.
"""

from __future__ import annotations

import glob
import os
import re

from memtoad import files
from memtoad.hosts import table
from memtoad.hosts.host import Host
from memtoad.install import agents, copies
from memtoad.project import ENGINE, Project
from memtoad.text.front_matter import split_front_matter
from memtoad.text.lines import with_newline

_MARK = "<!-- memtoad:copy"
_HEADER = (
    f"{_MARK} Edit the skill in {copies.SKILLS}, then run `doctor --fix`. -->\n\n"
    "Run Memtoad's commands from the project's root.\n\n"
)
_ENGINE_IN_CLAUDE = '"${CLAUDE_SKILL_DIR}/../../memtoad"'
# The paragraph in which a skill tells the hosts that read it in place what to type.
_ADVICE = re.compile(r"^Outside Claude Code, .*\n\n", re.M)
_INJECTED_COMMAND = re.compile(r"^!(`.*?)(?: 2>&1 \|\| true)?`$", re.M)
# The other fields are Claude Code's own.
_COMMON_FIELD = re.compile(r"^(?:name|description):.*\n(?:[ \t].*\n)*", re.M)
_FOR_CLAUDE_ALONE = ("memory-tidy", "skill-inventory")  # they look after Claude Code's own files


def folders(hosts: list[Host]) -> list[str]:
    """Return the folders in which these hosts need copies."""
    return sorted({f"{host.skills_folder}/" for host in hosts} - {copies.SKILLS})


def wanted(project: Project) -> dict[str, str]:
    """Map the name of each copy that the chosen hosts need to its text."""
    texts = {}
    for folder in folders(agents.served(project.config)):
        for source in copies.skill_files(project):
            skill, _, file = source.removeprefix(copies.SKILLS).partition("/")
            if file != "SKILL.md" or skill in _FOR_CLAUDE_ALONE:
                continue
            if text := files.read_text(project.path(source)):  # the user may have deleted it
                texts[f"{folder}{skill}/{file}"] = portable(text)
    return texts


def portable(text: str) -> str:
    """Return a skill without anything that only Claude Code fills in."""
    skill = split_front_matter(with_newline(text))
    body = _ADVICE.sub("", skill.body)
    body = _INJECTED_COMMAND.sub(r"Run \1` to see them.", body)
    body = body.replace(_ENGINE_IN_CLAUDE, ENGINE)
    body = body.replace("$ARGUMENTS", "(what the user's request says)")
    return f"---\n{''.join(_COMMON_FIELD.findall(skill.fields))}---\n\n{_HEADER}{body.lstrip()}"


def is_copy(name: str, text: str) -> bool:
    """Tell a copy from a skill of the user's that has the same name."""
    return name.endswith("/SKILL.md") and _MARK in text


def present(project: Project) -> list[str]:
    """Return the copies that the project has, whichever hosts are chosen."""
    names = []
    for folder in folders(table.every()):
        for path in sorted(glob.glob(f"{glob.escape(project.path(folder))}/*/SKILL.md")):
            if _MARK.encode() in (files.read_bytes(path) or b""):
                names.append(f"{folder}{os.path.basename(os.path.dirname(path))}/SKILL.md")
    return names


def is_taken(project: Project, name: str) -> bool:
    """Say whether the user has a skill of that name there, or a link that stands for the folder."""
    folder = os.path.dirname(name)
    if os.path.realpath(project.path(folder)) != os.path.join(
        os.path.realpath(project.root), *folder.split("/")
    ):
        return True
    has_files = bool(glob.glob(f"{glob.escape(project.path(folder))}/*"))
    return has_files and _MARK.encode() not in (files.read_bytes(project.path(name)) or b"")
