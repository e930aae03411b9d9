"""Collecting candidate lessons: without secrets, without repeats, and as a batch for `save`."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from memtoad.diary.slugs import derive_slug
from memtoad.diary.store import Diary
from memtoad.diary.write.identity import NearDuplicates
from memtoad.text import dates
from memtoad.text.secrets import find_secret
from memtoad.text.words import words
from memtoad_tools.controls import without_controls

_MOST_KEPT = 5000  # far more than anyone reviews, and it bounds the memory
# Shell history shows secrets in ways that prose does not, and here a false alarm costs little.
_IN_A_COMMAND = re.compile(
    # --password hunter2
    r"(?i:--[\w-]{0,30}(?:password|passwd|token|secret|api-?key)[ =][\"']?[^\s$\"'-]{4})"
    # DB_PASS=hunter2
    r"|\b[A-Z_]{0,40}(?:PASS|PASSWORD|PWD|TOKEN|SECRET|KEY)=[\"']?[^\s$\"'/]{4}"
    # curl -u name:hunter2, but not docker's -u 1000:1000
    r"|(?<!\S)(?:-u|--user)[ =][\"']?[^\s:$]{1,100}:(?!\d+\b)[^\s$]"
    # mysql -phunter2
    r"|\b(?:mysql\w*|sshpass|login)\b.{0,200} -p ?[^\s$]"
    # a long run of letters and digits
    r"|(?<![\w+/-])(?=[A-Za-z0-9+]{0,99}\d)(?=[A-Za-z0-9+]{0,99}[A-Za-z])[A-Za-z0-9+]{32}"
)


@dataclass
class Proposal:
    """`day` is as the transcript spells it, and `seen` counts how often the lesson came up."""

    source: Literal["error", "correction"]
    rule: str
    why: str
    when: str
    day: str
    seen: int = 1


def with_full_stop(sentence: str) -> str:
    """End a sentence that has no punctuation at its end."""
    return f"{sentence}." if sentence[-1:].isalnum() else sentence


class Proposals:
    """The proposals so far, with counts of those that were dropped."""

    def __init__(self, diary: Diary, root: str) -> None:
        self.secrets = 0
        self.known = 0
        self.overflow = 0
        self._diary = diary
        self._root = root
        self._kept: dict[str, Proposal] = {}

    def offer(self, proposal: Proposal, evidence: list[str]) -> None:
        """Keep a proposal, unless it or the uncut text that it came from holds a secret."""
        if any(map(self._has_secret, [*evidence, proposal.rule, proposal.why])):
            self.secrets += 1
            return
        proposal.rule = self._portable(proposal.rule)
        proposal.why = self._portable(proposal.why)
        proposal.when = self._portable(proposal.when)
        key = _key(proposal.rule)
        if earlier := self._kept.get(key):
            earlier.seen += 1
            earlier.day = max(earlier.day, proposal.day)
        elif self._is_recorded(proposal):
            self.known += 1
        elif len(self._kept) < _MOST_KEPT:
            self._kept[key] = proposal
        else:
            self.overflow += 1

    def ranked(self) -> list[Proposal]:
        """Return them with the most repeated first, then the user's own words, then the newest."""
        return sorted(
            self._kept.values(),
            key=lambda found: (found.seen, found.source == "correction", found.day),
            reverse=True,
        )

    def batch(self, chosen: list[Proposal]) -> dict[str, list[dict[str, str]]]:
        """Return a batch whose slugs clash neither with each other nor with the diary's."""
        taken = set(self._diary.by_key)
        lessons = []
        for proposal in chosen:
            slug = _free_slug(derive_slug(proposal.rule), taken)
            taken.add(slug.casefold())
            lesson = {"slug": slug, "rule": proposal.rule, "why": proposal.why}
            if proposal.when:
                lesson["when"] = proposal.when
            date = dates.read_date(proposal.day)
            if date.day and date.iso() == proposal.day:  # a broken timestamp must not fail the save
                lesson["date"] = proposal.day
            lessons.append(lesson)
        return {"lessons": lessons}

    def _has_secret(self, text: str) -> bool:
        # The project's own path may hold a long run of letters and digits.
        return bool(
            find_secret(without_controls(text)) or _IN_A_COMMAND.search(self._portable(text))
        )

    def _is_recorded(self, proposal: Proposal) -> bool:
        if _key(proposal.rule) in self._recorded:
            return True
        # Lessons from errors share their wording, so among them only an exact repeat counts.
        return proposal.source == "correction" and bool(self._near_duplicates.find(proposal.rule))

    @cached_property
    def _recorded(self) -> set[str]:
        return {_key(entry.statement) for entry in self._diary.entries}

    @cached_property
    def _near_duplicates(self) -> NearDuplicates:
        index = NearDuplicates()
        for entry in self._diary.entries:
            index.add(entry.slug, entry.statement)
        return index

    def _portable(self, text: str) -> str:
        """The diary is read on other machines, and not in a terminal."""
        text = without_controls(text).replace(self._root + os.sep, "")
        text = re.sub(rf"{re.escape(self._root)}(?![\w.-])", ".", text)
        if home := os.path.expanduser("~").rstrip("/"):  # in a container it may be the root
            text = re.sub(rf"(?<![\w/]){re.escape(home)}/", "~/", text)
        return text


def _free_slug(stem: str, taken: set[str]) -> str:
    slug = stem
    number = 1
    while slug.casefold() in taken:
        number += 1
        slug = f"{stem}-{number}"
    return slug


def _key(rule: str) -> str:
    return " ".join(words(rule))
