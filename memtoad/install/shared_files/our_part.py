"""Recognising Memtoad's part of a file, whatever its format, and taking it out."""

from __future__ import annotations

import re

from memtoad.hosts.claude_settings import is_our_command
from memtoad.install.block import editing, markers, reading
from memtoad.install.formats import allow_rules, git_rules, hook_settings, mcp_settings
from memtoad.install.own_files import portable_skills
from memtoad.install.peek import peek
from memtoad.install.shared_files.names import MIT_TEXT
from memtoad.project import Project

_SESSION_LINK = re.compile(r"\]\(((?:\.\./)*)[\w./-]+/session_context\.md\)")
_SIGNS = (allow_rules.FIRST_RULE, '"memtoad"', git_rules.END)


def has_users_text(project: Project, name: str) -> bool:
    """Say whether an instruction file holds more than the block."""
    text = peek(project, name)
    if markers.END in text:
        text = editing.without_block(text, name)
    return bool(text.strip())


def holds_ours(project: Project, name: str) -> bool:
    """Say whether a file has something of this installation in it."""
    text = peek(project, name)
    if _is_ours_alone(name, text):
        return True
    if not name.endswith(".md"):
        return is_our_command(text) or any(sign in text for sign in _SIGNS)
    # A block that links to another diary belongs to another project.
    ups = _SESSION_LINK.findall(text)
    if (ups and "../" * name.count("/") not in ups) or markers.END not in text:
        return False
    return reading.find_block(text, name) is not None


def without_ours(name: str, text: str) -> str | None:
    """Return a file without Memtoad's part, or None when nothing else is in it."""
    if _is_ours_alone(name, text):
        return None
    rest = text
    if name.endswith(".md"):
        rest = editing.without_block(editing.without_rules_section(text), name)
    elif name.endswith(mcp_settings.FILE):
        if '"memtoad"' in text:  # otherwise it need not even be valid JSON
            rest = mcp_settings.without_server(text, name)
    elif name.endswith(".json"):
        if allow_rules.FIRST_RULE in text:
            rest = allow_rules.with_rules(rest, [], name)
        if is_our_command(text):
            rest = hook_settings.with_hooks(rest, {}, name)
    else:
        rest = git_rules.without_rules(text)
    if rest != text and rest.strip() in ("", "{}"):
        return None
    return rest


def _is_ours_alone(name: str, text: str) -> bool:
    if name == MIT_TEXT:
        return text.count("Copyright") == 1 and "The Memtoad authors" in text
    return portable_skills.is_copy(name, text) or hook_settings.is_whole_hook_file(name, text)
