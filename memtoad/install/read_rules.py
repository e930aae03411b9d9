"""The allow rules that let an agent read the diary without a permission prompt.

JSON has no comments to mark them with. Ours are `FIRST_RULE` and the known rules after it, so an
equal rule that the user had before the install stays theirs, in every clone.
"""

from __future__ import annotations

from typing import Any

from memtoad.config import Config
from memtoad.install import json_edit
from memtoad.project import ENGINE
from memtoad.recall.advertised import SHORT_COMMAND

# No option of these may write to the project or run a program of the caller's choice. The installed
# `memtoad` gets no rule, because its `search --semantic` downloads a model.
READ_COMMANDS = ("brief", "list", "search", "show", "status")
_SHORT_RULES = [f"Bash({SHORT_COMMAND} {command} *)" for command in READ_COMMANDS]
_ENGINE_RULES = [f"Bash(python3 {ENGINE} {command} *)" for command in READ_COMMANDS]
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
    rules = _allowed(text, name)
    for place in reversed(_our_places(rules)):  # so that the earlier places stay true
        if rules[place] not in wanted:
            text = _without_rule(text, place, name)
    for rule in wanted:
        if rule not in rules:
            text = _with_rule(text, rule, name)
    return text


def _allowed(text: str, name: str) -> list[Any]:
    permissions = json_edit.load(text, name).get("permissions", {})
    json_edit.require(permissions, dict, name, '"permissions"')
    rules = permissions.get("allow", [])
    json_edit.require(rules, list, name, '"permissions.allow"')
    return list(rules)


def _our_places(rules: list[Any]) -> list[int]:
    if FIRST_RULE not in rules:
        return []
    known = _SHORT_RULES + _ENGINE_RULES
    return [place for place in range(rules.index(FIRST_RULE), len(rules)) if rules[place] in known]


def _with_rule(text: str, rule: str, name: str) -> str:
    settings = json_edit.load(text, name)
    if "permissions" not in settings:
        return json_edit.add(text, [], "permissions", {"allow": [rule]})
    if "allow" not in settings["permissions"]:
        return json_edit.add(text, ["permissions"], "allow", [rule])
    return json_edit.add(text, _ALLOW, None, rule)


def _without_rule(text: str, place: int, name: str) -> str:
    """Take a rule out, together with each container that holds nothing else."""
    permissions = json_edit.load(text, name)["permissions"]
    if len(permissions["allow"]) > 1:
        return json_edit.remove(text, [*_ALLOW, place])
    if len(permissions) > 1:
        return json_edit.remove(text, _ALLOW)
    return json_edit.remove(text, ["permissions"])
