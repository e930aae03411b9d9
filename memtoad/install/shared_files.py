"""The files that Memtoad shares with the user, and how its part of each is recognised."""

from __future__ import annotations

import os

from memtoad import files
from memtoad.hosts import table
from memtoad.hosts.claude_settings import LOCAL_SETTINGS, SCRIPT_PREFIX, SHARED_SETTINGS
from memtoad.install import agents, block, git_rules, read_rules, registration, skill_copies
from memtoad.project import CONFIG, SESSION, Project

RULE_FILE = ".claude/rules/memtoad.md"
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", RULE_FILE)
_SIGNS = (SCRIPT_PREFIX, read_rules.FIRST_RULE, '"memtoad"', git_rules.END)
_IN_THE_ROOT = (
    *_INSTRUCTIONS,
    "AGENTS.md",
    ".gitignore",
    ".gitattributes",
    registration.MCP_FILE,
    SHARED_SETTINGS,
    LOCAL_SETTINGS,
)


def shared_files(project: Project, edited_before: list[str]) -> list[str]:
    """Return every file that may hold a part of ours, those of former components included."""
    nested = []
    for folder in project.config.components:
        nested += [f"{folder}/{name}" for name in _INSTRUCTIONS]
    nested += project.git.paths("ls-files", "--", *(f"*/{name}" for name in _INSTRUCTIONS))
    names = [*_IN_THE_ROOT, *agents.files_of(table.every()), *skill_copies.present(project)]
    names += [name for name in nested if not _is_of_another_project(project, name)]
    return list(dict.fromkeys(names + edited_before))


def _is_of_another_project(project: Project, name: str) -> bool:
    folder = os.path.dirname(name.removesuffix(RULE_FILE))
    return os.path.exists(project.path(f"{folder}/{CONFIG}"))


def peek(project: Project, name: str) -> str:
    """Read a file that may never be edited, and so must not be refused for its encoding."""
    if files.is_masked(project.path(name)):
        return ""
    return (files.read_bytes(project.path(name)) or b"").decode("utf-8", "replace")


def has_users_text(project: Project, name: str) -> bool:
    """Say whether an instruction file holds more than the block."""
    text = peek(project, name)
    if block.END in text:
        text = block.without_block(text, name)
    return bool(text.strip())


def holds_ours(project: Project, name: str) -> bool:
    """Say whether a file has something of this installation in it."""
    text = peek(project, name)
    if _is_ours_alone(name, text):
        return True
    if not name.endswith(".md"):
        return any(sign in text for sign in _SIGNS)
    # A block that links to another diary belongs to another project.
    up = "../" * name.count("/")
    if f"]({up}{SESSION})" not in text or block.END not in text:
        return False
    return block.find_block(text, name) is not None


def without_ours(name: str, text: str) -> str | None:
    """Return a file without Memtoad's part, or None when nothing else is in it."""
    if _is_ours_alone(name, text):
        return None
    rest = text
    if name.endswith(".md"):
        rest = block.without_block(block.without_rules_section(text), name)
    elif name.endswith(registration.MCP_FILE):
        if '"memtoad"' in text:  # otherwise it need not even be valid JSON
            rest = registration.without_server(text, name)
    elif name.endswith(".json"):
        if read_rules.FIRST_RULE in text:
            rest = read_rules.with_rules(rest, [], name)
        if SCRIPT_PREFIX in text:
            rest = registration.with_hooks(rest, {}, name)
    else:
        rest = git_rules.without_rules(text)
    if rest != text and rest.strip() in ("", "{}"):
        return None
    return rest


def _is_ours_alone(name: str, text: str) -> bool:
    return skill_copies.is_copy(name, text) or agents.is_whole_hook_file(name, text)
