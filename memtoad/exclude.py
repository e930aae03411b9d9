"""A project's rules in the clone's `info/exclude`, which hold on every branch.

`.gitignore` goes when a branch from before Memtoad is checked out, and the files that it hid stay.
A rule here is an ignore pattern as seen from the project's root, with a leading slash.
"""

from __future__ import annotations

import contextlib
import os
import re

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.project import DiaryFiles, Project
from memtoad.text.lines import BOM, newline_of
from memtoad.text.marked_sections import END, MarkedText, title_of

_SPARE_FILES = "/**/.*.memtoad-tmp"  # a killed write leaves one, with the text of a private file
# What private mode ignores beside the diary, here and in `.gitignore`.
PRIVATE_RULES = (
    r"/(?:.*/)?CLAUDE(?:\.local)?\.md|/AGENTS\.md|/GEMINI\.md|/\.mcp\.json",
    r"/(?:.*/)?\.claude/(?:rules/memtoad\.md|settings\.local\.json)",
    r"/\.claude/(?:memtoad/\*?|hooks/memtoad_\*\.py|skills/[a-z-]+/)",
    r"/\.codex/hooks\.json|/\.gemini/settings\.json|/\.opencode/plugins/memtoad\.js",
    r"/\.agents/skills/[a-z-]+/(?:SKILL\.md|agents/openai\.yaml)",
)
_OTHER_RULES = r"/.*/session_context\.md|/.*\.memtoad-tmp|/\.claude/(?:memtoad/|hooks/memtoad_).*"
# Any other line between our markers is the user's, and stays.
_OUR_RULE = re.compile("|".join([*PRIVATE_RULES, _OTHER_RULES]))


def file_path(project: Project) -> str:
    """Return the file, which all work trees share. It need not exist."""
    return os.path.join(project.common_git_dir, "info", "exclude")


def diary_rules(project: Project) -> list[str]:
    """Return the least that the project's mode needs."""
    mode = project.config.gitignore_mode
    if mode == "shared":
        return [_SPARE_FILES]
    today, *former = map(DiaryFiles.within, project.diary_folders)
    # What a move has yet to take, or does not take, stays hidden.
    if mode == "hybrid":
        left = [names for names in former if os.path.exists(project.path(names.session))]
        return [*map(_session_rule, [today, *left]), _SPARE_FILES]
    left = [names for names in former if _holds_private_text(project, names)]
    return [*(folder_rule(names.folder) for names in (today, *left)), _SPARE_FILES]


def _holds_private_text(project: Project, names: DiaryFiles) -> bool:
    return any(os.path.exists(project.path(name)) for name in (*names, f"{names.folder}/memstore"))


def _session_rule(names: DiaryFiles) -> str:
    return f"/{literal(names.session)}"


def folder_rule(folder: str) -> str:
    """Return the rule by which private mode hides a diary's folder."""
    return f"/{literal(folder)}/"


def literal(name: str) -> str:
    """Return the pattern that matches just this name."""
    return re.sub(r"[\\*?\[]", r"\\\g<0>", name)


def read_rules(project: Project) -> list[str]:
    """Return the rules in the project's block."""
    marked = MarkedText(_read(project))
    rules = [_as_rule(project, marked.bare[index]) for index in _our_indexes(project, marked)]
    return [rule for rule in rules if rule]


def write_rules(project: Project, rules: list[str]) -> None:
    """Replace the project's block. Without rules there is no block."""
    text = _read(project)
    marked = MarkedText(text)
    ours = _our_indexes(project, marked)
    # Git ends a line only at LF.
    newline = "\r\n" if newline_of(text) == "\r\n" else "\n"
    block = ""
    if rules:
        patterns = [_folder(project) + rule for rule in rules]
        block = newline.join([title_of(project.prefix), *patterns, END, ""])
        if not ours and text.removeprefix(BOM) and not text.endswith("\n"):
            block = newline + block
    files.write_all({file_path(project): os.fsencode(marked.replaced(ours, block))})


def follow_mode(project: Project) -> None:
    """Give the diary its rules in a clone where the installer never ran, such as a teammate's."""
    if not project.git_dir or not project.config.installed:
        return
    # A save matters more than a second copy of the rules, and `doctor` names the trouble.
    with contextlib.suppress(MemtoadError):
        present = read_rules(project)
        rules = present + [rule for rule in diary_rules(project) if rule not in present]
        if _hides_shared_notes(project, present):
            rules.remove(_session_rule(project.diary))
        if rules != present:
            write_rules(project, rules)


def _hides_shared_notes(project: Project, present: list[str]) -> bool:
    """A rule outlives a teammate's switch to shared mode. It is harmless for a tracked file."""
    if project.config.gitignore_mode != "shared" or _session_rule(project.diary) not in present:
        return False
    return bool(project.git.ignored([project.diary.session]))


def _read(project: Project) -> str:
    """The file holds file names, which need not be UTF-8."""
    return os.fsdecode(files.read_bytes(file_path(project)) or b"")


def _folder(project: Project) -> str:
    return literal(f"/{project.prefix}").removesuffix("/")


def _as_rule(project: Project, line: str) -> str:
    """Return the rule of ours that a line holds, or nothing."""
    if not line.startswith(_folder(project)):
        return ""
    rule = line.removeprefix(_folder(project))
    if _OUR_RULE.fullmatch(rule) or rule == f"/{literal(project.config.answers_file)}":
        return rule
    return rule if rule in map(folder_rule, project.diary_folders) else ""


def _our_indexes(project: Project, marked: MarkedText) -> list[int]:
    title = title_of(project.prefix)
    ours = []
    for section in marked.sections():
        if marked.bare[section.start] == title:
            for index in section:
                if marked.bare[index] in (title, END) or _as_rule(project, marked.bare[index]):
                    ours.append(index)
    return ours
