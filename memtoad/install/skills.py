"""The skills in a project, which the user may edit, and their portable copies.

Those serve the hosts that do not look in `.claude/skills`, and are no links because git checks a
link out as text on Windows. Each is made from the project's own skill, so a team's edits reach
every host. A copy carries a fingerprint of its own words, and one that somebody has edited is
never replaced or deleted.
"""

from __future__ import annotations

import glob
import hashlib
import os
import re
import zlib

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import table
from memtoad.install import agents, peek
from memtoad.project import ENGINE, Project
from memtoad.text.lines import with_newline
from memtoad.text.markdown import split_front_matter

FOLDER = ".claude/skills/"

_MARK = re.compile(r"<!-- memtoad:copy (\w+)\..*-->")
_ENGINE_IN_CLAUDE = '"${CLAUDE_SKILL_DIR}/../../memtoad"'
# The paragraph in which a skill tells the hosts that read it in place what to type.
_ADVICE = re.compile(r"^Outside Claude Code, .*\n\n", re.M)
_INJECTED_COMMAND = re.compile(r"^!(`.*?)(?: 2>&1 \|\| true)?`$", re.M)
# The other fields are Claude Code's own.
_COMMON_FIELD = re.compile(r"^(?:name|description):.*\n(?:[ \t].*\n)*", re.M)
_FOR_CLAUDE_ALONE = ("memory-tidy", "skill-inventory")  # they look after Claude Code's own files
# Codex is told to use any skill whose name fits the task, unless this file in the skill forbids it.
_POLICY_FILE = "agents/openai.yaml"
_POLICY = """\
# SPDX-FileCopyrightText: The Memtoad authors
# SPDX-License-Identifier: MIT
---
# Memtoad: Codex runs this skill only when the user names it.
policy:
  allow_implicit_invocation: false
"""
_FOR_THE_USER = re.compile(r"^(?:disable-model-invocation: *true|name: *list)\s*$", re.M)


def installed_files(project: Project) -> list[str]:
    """Return the files of the skills that Memtoad installed."""
    return [f".claude/{path}" for path in project.config.shipped if path.startswith("skills/")]


def folder_of(name: str) -> str:
    """Return the folder of the skill that a file belongs to."""
    skill, _, _ = name.removeprefix(FOLDER).partition("/")
    return FOLDER + skill


def checksum(data: bytes) -> str:
    """Return the form in which config.json records a file as it was shipped."""
    return hashlib.sha1(with_lf(data)).hexdigest()


def with_lf(data: bytes) -> bytes:
    """Undo a checkout with core.autocrlf."""
    return data.replace(b"\r\n", b"\n")


def checksums(project: Project) -> dict[str, str]:
    """Map each file that Copier rendered to its `checksum`. A damaged config.json knows none."""
    try:
        config = project.config
    except MemtoadError:
        return {}
    return {f".claude/{path}": config.checksums.get(path, "") for path in config.shipped}


def edited_folders(project: Project) -> list[str]:
    """Return the folder of each skill in which a file was changed or added."""
    as_shipped = checksums(project)
    edited = set()
    for skill in set(map(folder_of, installed_files(project))):
        for folder, _, names in os.walk(project.path(skill)):
            for name in names:
                path = os.path.join(folder, name)
                shipped = as_shipped.get(project.relative(path) or "")
                if not shipped or checksum(files.read_bytes(path) or b"") != shipped:
                    edited.add(skill)
    return sorted(edited)


def wanted_copies(project: Project) -> dict[str, str]:
    """Map the name of each copy that the chosen hosts need to its text."""
    texts = {}
    for folder in agents.skill_folders(agents.served(project.config)):
        if os.path.realpath(project.path(folder)) == os.path.realpath(project.path(FOLDER)):
            continue  # the project linked one to the other
        for source in installed_files(project):
            skill, _, file = source.removeprefix(FOLDER).partition("/")
            if file != "SKILL.md" or skill in _FOR_CLAUDE_ALONE:
                continue
            if text := files.read_text(project.path(source)):  # the user may have deleted it
                texts[f"{folder}/{skill}/{file}"] = portable(text)
                if "codex" in project.config.agents and _FOR_THE_USER.search(text):
                    texts[f"{folder}/{skill}/{_POLICY_FILE}"] = _POLICY
    return texts


def portable(text: str) -> str:
    """Return a skill without anything that only Claude Code fills in."""
    skill = split_front_matter(with_newline(text))
    body = _ADVICE.sub("", skill.body)
    body = _INJECTED_COMMAND.sub(r"Run \1` to see them.", body)
    body = body.replace(_ENGINE_IN_CLAUDE, ENGINE)
    body = body.replace("$ARGUMENTS", "(what the user's request says)")
    body = f"Run Memtoad's commands from the project's root.\n\n{body.lstrip()}"
    front = f"---\n{''.join(_COMMON_FIELD.findall(skill.fields))}---\n"
    advice = f"Edit the skill in {FOLDER}, then run `doctor --fix`."
    return f"{front}\n<!-- memtoad:copy {_fingerprint(front + body)}. {advice} -->\n\n{body}"


def is_copy(name: str, text: str) -> bool:
    """Say whether this is a copy that nobody has edited."""
    if name.endswith(_POLICY_FILE):
        return is_current_copy(text, _POLICY)
    mark = _MARK.search(text)
    if not mark or not name.endswith("/SKILL.md"):
        return False
    return mark[1] == _fingerprint(_MARK.sub("", text))


def is_current_copy(present: str, wanted: str) -> bool:
    """Say whether two copies differ by no more than a formatter's work."""
    return _fingerprint(present) == _fingerprint(wanted)


def present_copies(project: Project) -> list[str]:
    """Return the copies that the project has, edited or not, whichever hosts are chosen."""
    names = []
    for folder in agents.skill_folders(table.every()):
        for path in sorted(glob.glob(f"{glob.escape(project.path(folder))}/*/SKILL.md")):
            skill = f"{folder}/{os.path.basename(os.path.dirname(path))}"
            if _MARK.search(peek(project, f"{skill}/SKILL.md")):
                names.append(f"{skill}/SKILL.md")
            policy = f"{skill}/{_POLICY_FILE}"
            if is_copy(policy, peek(project, policy)):
                names.append(policy)
    return names


def obstacle_to_copy(project: Project, name: str) -> str:
    """Say why a copy may not be written, or nothing."""
    folder = os.path.dirname(name.replace(_POLICY_FILE, "SKILL.md"))
    for above in (os.path.dirname(os.path.dirname(folder)), os.path.dirname(folder), folder):
        # Where git cannot make links, it checks one out as a file.
        if os.path.islink(project.path(above)) or os.path.isfile(project.path(above)):
            return f"{above} is a link or a file, so no skill is copied into it."
    has_files = glob.glob(f"{glob.escape(project.path(folder))}/*.*")  # a policy lies deeper
    is_foreign = has_files and not _MARK.search(peek(project, f"{folder}/SKILL.md"))
    is_edited = os.path.lexists(project.path(name)) and not is_copy(name, peek(project, name))
    if is_foreign or is_edited:
        return f"{folder} is the project's own, or was edited; it was kept."
    return ""


def _fingerprint(text: str) -> str:
    """Only letters count, since formatters change spacing, marks and the numbers of a list."""
    letters = re.sub(r"[\W\d_]", "", text)
    return f"{zlib.crc32(letters.encode()):08x}"
