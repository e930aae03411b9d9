"""Collecting candidate lessons: without secrets, without repeats, and as a batch for `save`."""

import os
import re
from dataclasses import dataclass

from memtoad.diary.store import Diary
from memtoad.diary.write.compose import derive_slug
from memtoad.diary.write.near_duplicates import NearDuplicates
from memtoad.text import dates
from memtoad.text.secrets import find_secret
from memtoad.text.words import words

_MOST_KEPT = 5000
# Shell history shows secrets in ways that prose does not, and here a false alarm costs little.
_IN_A_COMMAND = re.compile(
    r"(?i:--[\w-]{0,30}(?:password|passwd|token|secret|api-?key)[ =][\"']?[^\s$\"'-]{4})"
    r"|\b[A-Z_]{0,40}(?:PASS|PASSWORD|PWD|TOKEN|SECRET|KEY)=[\"']?[^\s$\"'/]{4}"
    r"|(?<!\S)(?:-u|--user)[ =][\"']?[^\s:$]{1,100}:(?!\d+\b)[^\s$]"
    r"|\b(?:mysql\w*|sshpass|login)\b.{0,200} -p ?[^\s$]"
    r"|(?<![\w+/-])(?=[A-Za-z0-9+]{0,99}\d)(?=[A-Za-z0-9+]{0,99}[A-Za-z])[A-Za-z0-9+]{32}"
)
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass
class Proposal:
    """`source` is `error` or `correction`; `seen` counts how often it came up."""

    source: str
    rule: str
    why: str
    when: str
    day: str
    seen: int = 1


def printable(text: str) -> str:
    """Drop colour codes and other control characters."""
    return _UNPRINTABLE.sub("", text)


class Proposals:
    """The proposals so far, with counts of those that were dropped."""

    def __init__(self, diary: Diary, root: str) -> None:
        self.secrets = 0
        self.known = 0
        self.overflow = 0
        self._diary, self._root = diary, root
        self._kept: dict[str, Proposal] = {}
        self._recorded = {_key(entry.statement) for entry in diary.entries}
        self._twins = NearDuplicates()
        for entry in diary.entries:
            self._twins.add(entry.slug, entry.statement)

    def offer(self, proposal: Proposal, evidence: list[str]) -> None:
        """Keep a proposal, unless it or the uncut text that it came from holds a secret."""
        texts = map(printable, [*evidence, proposal.rule, proposal.why])
        if any(find_secret(text) or _IN_A_COMMAND.search(self._portable(text)) for text in texts):
            self.secrets += 1
            return
        proposal.rule, proposal.why, proposal.when = (
            self._portable(printable(text)) for text in (proposal.rule, proposal.why, proposal.when)
        )
        key = _key(proposal.rule)
        if key in self._kept:
            self._kept[key].seen += 1
            self._kept[key].day = max(self._kept[key].day, proposal.day)
        # Lessons from errors share their wording, so among them only an exact repeat counts.
        elif key in self._recorded or (
            proposal.source == "correction" and self._twins.find(proposal.rule)
        ):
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
            stem = slug = derive_slug(proposal.rule)
            number = 1
            while slug.casefold() in taken:
                number += 1
                slug = f"{stem}-{number}"
            taken.add(slug.casefold())
            lesson = {"slug": slug, "rule": proposal.rule, "why": proposal.why}
            lesson |= {"when": proposal.when} if proposal.when else {}
            if re.fullmatch(r"\d{4}-\d\d-\d\d", proposal.day) and dates.read_date(proposal.day).day:
                lesson["date"] = proposal.day
            lessons.append(lesson)
        return {"lessons": lessons}

    def _portable(self, text: str) -> str:
        """The diary is read on other machines."""
        home = os.path.expanduser("~").rstrip("/")
        text = text.replace(self._root + os.sep, "")
        text = re.sub(rf"{re.escape(self._root)}(?![\w.-])", ".", text)
        return re.sub(rf"(?<![\w/]){re.escape(home)}/", "~/", text) if home else text


def _key(rule: str) -> str:
    return " ".join(words(rule))
