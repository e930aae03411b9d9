"""Why a guard cannot work as it is written. `save` says it at once, and `check` ever after."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memtoad.diary.advice import warning
from memtoad.diary.model import Entry
from memtoad.diary.read.links import fixed_starts
from memtoad.diary.read.unread import unread_guards
from memtoad.diary.stale.paths import KnownPaths
from memtoad.findings import Finding
from memtoad.guards.commands import first_offence
from memtoad.guards.guard import (
    Budget,
    CommandGuard,
    Guard,
    active_guards,
    command_guards,
    matches,
    try_hard_lines,
)
from memtoad.project import Project
from memtoad.text import globs

# They have so little in common that a pattern which matches them all matches anything.
_LINES = ["x", "0", "    return total;", "# Notes"]
_COMMANDS = ["ls", "git status", "make test", "python3 app.py"]
_FREEZE = r"\S"  # the one way to say that every line is meant

# These turn a pattern without alternatives into a text that it matches, if it is a simple one.
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?(?:[a-z]+\)|:)|.")
_EXAMPLES = {r"\s": " ", r"\S": "x", r"\w": "x", r"\d": "1", ".": "x", r"\b": ""}


def guard_faults(
    project: Project,
    entries: list[Entry],
    budget: Budget,
    used: list[Guard] | None = None,
    *,
    linted: bool = False,
) -> list[Finding]:
    """Warn of each fault. `used` has the guards on lines, if they have met real lines already.

    Where the entries are `linted` too, a path that the project lacks is left to that.
    """
    guards = (active_guards(entries) if used is None else used) + command_guards(entries)
    try_hard_lines(guards, budget)
    known = KnownPaths(project)
    active = {entry.slug: entry for entry in reversed(entries) if entry.is_active}
    findings = []
    for guard in guards:
        entry = active[guard.slug]
        guard.problem = guard.problem or _misfit(guard, budget)
        if guard.problem:
            findings.append(warning(entry, "bad_guard", "")._replace(message=guard.complaint()))
        if not isinstance(guard, CommandGuard) and (idle := _idleness(guard, known, linted)):
            findings.append(warning(entry, "idle_guard", idle))
    for entry in reversed(active.values()):
        findings += unread_guards(entry)
        if not all(map(globs.expand_braces, entry.applies_to)):
            message = (
                f"has braces in Applies to that give over {globs.FORM_LIMIT} forms, which is the "
                "limit, so that pattern matches nothing. Split it."
            )
            findings.append(warning(entry, "bad_guard", message))
    return findings


def _misfit(guard: Guard, budget: Budget) -> str:
    """Say how a valid pattern matches everything, or nothing."""
    if not isinstance(guard, CommandGuard):
        if guard.pattern != _FREEZE and _matched(guard, _LINES, budget) == _LINES:
            return f"matches every line. Narrow it, or write `{_FREEZE}` to forbid all edits."
        return ""
    if _matched(guard, _COMMANDS, budget) == _COMMANDS:
        return "matches every command. Narrow it."
    unanchored = Guard(guard.slug, [], guard.pattern)
    examples = _matched(unanchored, list(_examples(guard.pattern)), budget)
    # A pattern may be meant for the start or the end of a longer command.
    commands = [form % example for example in examples for form in ("%s", "%sx", "x %s")]
    if not examples or any(first_offence([guard], command, budget) for command in commands):
        return ""
    return guard.problem or (
        f"does not even deny `{examples[0]}`. It sees one simple command at a time, without "
        "pipes, redirections, quotes, leading assignments or messages. Try it with `guard test`."
    )


def _matched(guard: Guard, texts: list[str], budget: Budget) -> list[str]:
    with budget.running():
        answers = matches({guard: texts}, budget)[guard]
    return [text for text in texts if answers.get(text)]


def _examples(pattern: str) -> Iterator[str]:
    """Spell a valid pattern out, by its first alternatives and by its last. It may go wrong."""
    for choice in (0, -1):
        groups = [[""]]  # the alternatives of each group that is open
        for token in _TOKEN.findall(pattern):
            if token in ("(", "(?:"):
                groups.append([""])
            elif token == "|":
                groups[-1].append("")
            elif token == ")" and groups[1:]:
                chosen = groups.pop()[choice]
                groups[-1][-1] += chosen
            elif token.startswith("["):
                groups[-1][-1] += "x" if token[1:2] in "^\\" else token[1]
            elif token[0] not in "^$*+?(":
                groups[-1][-1] += _EXAMPLES.get(token, token[-1])
        yield groups[0][choice]


def _idleness(guard: Guard, known: KnownPaths, linted: bool) -> str:
    """Say where a guard on lines has no file to watch."""
    included = [pattern for pattern in guard.applies_to if not pattern.startswith("!")]
    if not included:
        return "guards nothing until it has files in `**Applies to**:`."
    idle = []
    for pattern in filter(globs.expand_braces, included):
        start = "".join(fixed_starts([pattern]))
        is_told = linted and start and ".." not in start and start not in known
        if not is_told and not _may_watch(guard, pattern, start, known):
            idle.append(f"`{pattern}`")
    if not idle:
        return ""
    return (
        f"guards no file with {', '.join(idle)}. Unless those are yet to be written, "
        "correct Applies to, whose paths start at the project's root."
    )


def _may_watch(guard: Guard, pattern: str, start: str, known: KnownPaths) -> bool:
    if any(map(guard.covers, globs.matching(pattern, known.files))):
        return True
    return not known.files or (bool(start) and known.is_unlisted(start))
