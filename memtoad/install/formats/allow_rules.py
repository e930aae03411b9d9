"""The allow rules that let an agent read the diary, and add a note, without a permission prompt.

JSON has no comments to mark them with. Ours are `FIRST_RULE` and the known rules after it, so an
equal rule that the user had before the install stays theirs, in every clone.
"""

from __future__ import annotations

from typing import Any

from memtoad.config import Config
from memtoad.install.formats import json_edit
from memtoad.project import ENGINE
from memtoad.recall.advertised import SHORT_COMMAND

# No option of these may write to the project or run a program of the caller's choice. The installed
# `memtoad` gets no rule, because its `search --semantic` downloads a model.
READ_COMMANDS = ("brief", "list", "search", "show", "status")
# The gate asks for a note, and a commit must cost the user no prompt of ours.
_COMMANDS = (*READ_COMMANDS, "note")
_SHORT_RULES = [f"Bash({SHORT_COMMAND} {command} *)" for command in _COMMANDS]
_ENGINE_RULES = [f"Bash(python3 {ENGINE} {command} *)" for command in _COMMANDS]
FIRST_RULE = _SHORT_RULES[0]  # it stays the first when someone sorts the list
_ALLOW = ("permissions", "allow")


def wanted_rules(config: Config) -> list[str]:
    """Return the rules that a project's answers call for."""
    if not config.allow_reads:
        return []
    if config.delivery == "plugin":  # the project has no engine
        return _SHORT_RULES
    return _SHORT_RULES + _ENGINE_RULES


def with_rules(text: str, wanted: list[str], name: str) -> str:
    """Allow exactly the wanted rules, leaving other people's alone."""
    rules = json_edit.lookup(text, _ALLOW, list, name)
    for place in reversed(_our_places(rules)):  # so that the earlier places stay true
        if rules[place] not in wanted:
            text = json_edit.remove(text, [*_ALLOW, place])
    for rule in wanted:
        if rule not in rules:
            text = json_edit.extend(text, _ALLOW, [rule], name)
    return text


def _our_places(rules: list[Any]) -> list[int]:
    if FIRST_RULE not in rules:
        return []
    known = _SHORT_RULES + _ENGINE_RULES
    return [place for place in range(rules.index(FIRST_RULE), len(rules)) if rules[place] in known]
