"""After each shell command, failed or not: its commits, and the entries that bear on it."""

from __future__ import annotations

import re

from memtoad.errors import MemtoadError
from memtoad.events import project_of
from memtoad.gate.bracket import close_bracket
from memtoad.hosts.messages import SILENCE, Event, Reply

_OWN_COMMAND = r"""\bmemtoad(?:-diary|/__main__\.py)?["']? +-*[a-z]"""
# `git commit`, perhaps after `git add`, without a long option that an entry could be about.
_PLAIN_COMMIT = r"""(?:git add [^&;|\n]*&& )?git commit (?:"[^"]*"|'[^']*'|-?[\w ])*"""
_NOT_GITS_SUMMARY = r"(?m)^[^\s\[]"  # whose lines start with a bracket or a space


def handle(event: Event) -> Reply:
    recorded = SILENCE
    if brackets := close_bracket(event):
        # Few commands move HEAD, and this takes an interpreter start to load.
        from memtoad.gate.after_commit import review_commits

        recorded = review_commits(event, brackets)
        if _is_uneventful_commit(event):
            return recorded  # it has no error to explain, and its message is about finished work
    if not event.command:  # a background task's notice
        return recorded
    try:
        return recorded.joined(_recall(event))
    except MemtoadError:
        if recorded == SILENCE:
            raise
        return recorded  # this is said only once, and the next command meets the error again


def _is_uneventful_commit(event: Event) -> bool:
    if event.failed or re.search(_NOT_GITS_SUMMARY, event.output):
        return False
    return bool(re.fullmatch(_PLAIN_COMMIT, event.command))


def _recall(event: Event) -> Reply:
    project = project_of(event)
    if project is None or project.config.recall != "full":
        return SILENCE
    if "memtoad" in event.command and re.search(_OWN_COMMAND, event.command):
        return SILENCE  # its input and output quote the entries
    # The index takes an interpreter start to load, and the commands above have no use for it.
    from memtoad.events._command_offers import offer_for_command

    return offer_for_command(event, project)
