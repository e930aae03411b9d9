"""Applying `Forbid command` patterns to a shell command."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.counts import count_entries
from memtoad.guards import in_force, wording
from memtoad.guards.guard import CommandGuard, Guard, matches
from memtoad.guards.invocations import Invocation, invocations
from memtoad.guards.timed_search import Budget
from memtoad.hosts.messages import Event, Reply
from memtoad.project import Project
from memtoad.session_facts import SessionFacts

# How a pattern, or one of its alternatives, begins.
_OPTION_FIRST = re.compile(r"(?:^|\|)(?:\\s|\?i\)|[(?:^ +])*\\?-")
_WILDCARD_FIRST = re.compile(r"(?:^|\|)(?:\?i\)|[(?:=!^])*\.[*+]")
_OPTION_LIMIT = 50  # of one invocation, as each costs a copy of it
# Their arguments are only text, unless a pattern names the program itself.
_TEXT_PROGRAMS = frozenset(
    "ack ag awk echo egrep fgrep grep jq man printf rg sed memtoad memtoad-diary".split()
)
_PROSE_OPTIONS = {"git": r"-[a-z]*m|--message|--grep", "gh": r"-[bt]|--body|--title|--notes"}


class Offence(NamedTuple):
    """A simple command that a guard forbids."""

    guard: Guard
    text: str


def judge_shell_command(event: Event, project: Project, budget: Budget) -> Reply:
    """Return a denial, word of the patterns that were skipped, both or nothing."""
    guards: list[Guard] = [CommandGuard(**stored) for stored in in_force.on_commands(project)]
    found = offences(guards, event.command, budget)
    reply = wording.complaints(SessionFacts(event.session, event.agent), guards)
    if found:
        count_entries(project, "fired", [found[0].guard.slug])
        return reply._replace(denial=_denial(found[0]))
    return reply


def offences(guards: list[Guard], command: str, budget: Budget) -> list[Offence]:
    """Return the first forbidden invocation for each guard that no comment names."""
    with budget.running():
        comments = " ".join(re.findall(r"(?<![^\s;])#.*", command))
        running = _running(command)
        forms = {}
        for guard in guards:
            if not budget.left():
                guard.run_out_of_time()
            elif not guard.is_named_in(comments):
                forms[guard] = _forms(guard, running)
        answers = matches({guard: list(texts) for guard, texts in forms.items()}, budget)
    found = []
    for guard, texts in forms.items():
        if forbidden := [whole for form, whole in texts.items() if answers[guard].get(form)]:
            found.append(Offence(guard, forbidden[0]))
    return found


def readings(command: str) -> list[str]:
    """Return the texts that a pattern is matched against, to show why one missed."""
    return [" ".join(invocation.words) for invocation in _running(command)]


def _running(command: str) -> list[Invocation]:
    return [_without_prose(invocation) for invocation in invocations(command)]


def _forms(guard: Guard, running: list[Invocation]) -> dict[str, str]:
    """Map each text at whose start the pattern may match to the invocation that it is from."""
    forms = {}
    begins_anywhere = _WILDCARD_FIRST.search(guard.pattern)
    begins_with_option = _OPTION_FIRST.search(guard.pattern)
    for invocation in running:
        whole = " ".join(invocation.words)
        own = invocation.words[: invocation.own]  # a command that it runs is judged by itself
        if invocation.program in _TEXT_PROGRAMS or own[:2] == ["git", "grep"]:
            own = []
        if not begins_anywhere or f"{invocation.program} " in guard.pattern:
            forms[whole] = whole
        elif own:
            forms[" ".join(own)] = whole
        if begins_with_option:
            options = [place for place, word in enumerate(own) if word.startswith("-")]
            for place in options[:_OPTION_LIMIT]:
                rest = " ".join(own[place:])
                forms[rest] = whole
                forms[f" {rest}"] = whole  # for a pattern such as `\s--force`
    return forms


def _without_prose(invocation: Invocation) -> Invocation:
    """Leave out messages, which may mention any command."""
    prose_option = _PROSE_OPTIONS.get(invocation.program)
    if not prose_option:
        return invocation
    words = invocation.words
    kept = words[:1]
    for before, word in zip(words, words[1:]):
        if re.fullmatch(prose_option, before):
            kept.append("TEXT")
        elif attached := re.match(rf"(?:{prose_option})(?:=|(?=.*\s))", word):
            kept.append(f"{attached[0]}TEXT")
        else:
            kept.append(word)
    return invocation._replace(words=kept)


def _denial(offence: Offence) -> str:
    guard = offence.guard
    return (
        f"Memtoad: nothing in the command ran. "
        f"`{offence.text[: wording.TEXT_LENGTH]}` breaks {guard.slug}.\n"
        f"{wording.rule_and_reason(guard)}\n"
        f"Follow the rule. For a true exception, end the command with the comment `# {guard.slug}`."
    )
