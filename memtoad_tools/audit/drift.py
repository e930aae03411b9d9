"""Comparing the diary with the instruction files, both ways."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad.diary.lint import lint
from memtoad.diary.model import Entry
from memtoad.diary.read.links import references
from memtoad.diary.store import Diary
from memtoad.install import block
from memtoad.project import DIARY_FILES, Project
from memtoad.text.lines import one_line
from memtoad_tools.audit.instructions import Instructions, Passage
from memtoad_tools.audit.mentions import Mentions
from memtoad_tools.audit.paths import dead_paths

_SAYS_SO = re.compile(r"(?i)\b(?:supersede[ds]|retired|no longer|formerly|replaced by)\b")


@dataclass(frozen=True)
class Finding:
    """`subject` is the slug or path that the message is about."""

    code: str
    file: str
    line: int
    subject: str
    message: str


@dataclass(frozen=True)
class Drift:
    """`coverage` is the percentage of the active rules that some instruction file mentions."""

    files: list[str]
    rules: int
    mentioned: int
    coverage: float
    findings: list[Finding]


def active_rules(diary: Diary) -> list[Entry]:
    """Return lessons and then decisions, newest first. Facts and statuses are not rules."""
    rules = [
        entry
        for entry in diary.entries
        if entry.status == "active"
        and entry.key != "project-profile"
        and not {"fact", "status"} & set(entry.tags)
    ]
    return sorted(rules, key=lambda entry: (entry.kind == "lesson", entry.day), reverse=True)


def unmentioned(diary: Diary, passages: list[Passage]) -> list[Entry]:
    """Return the active rules that no passage names or restates."""
    imported = {passage.file for passage in passages}
    mentions = Mentions([passage for passage in passages if passage.file not in DIARY_FILES])
    # A reversal shares most of its words with what it reverses.
    stale = {
        (diary.current(old).key, passage.file, passage.line)
        for old in diary.entries
        if old.status != "active"
        for passage in _restating_history(old, diary, mentions)
    }
    return [
        rule
        for rule in active_rules(diary)
        if rule.file not in imported
        and not mentions.naming(rule.slug)
        and all((rule.key, p.file, p.line) in stale for p, _ in mentions.restating(rule))
    ]


def measure(project: Project, diary: Diary, instructions: list[Instructions]) -> Drift:
    """Return everything that has drifted."""
    passages = [passage for file in instructions for passage in file.passages]
    missing = unmentioned(diary, passages)
    passages = [passage for passage in passages if passage.file not in DIARY_FILES]
    findings = [
        Finding("unmentioned", e.file, e.line, e.slug, one_line(e.statement, 160)) for e in missing
    ]
    findings += [
        Finding("dead_path", file, line, path, "It does not exist. Correct or remove it.")
        for file, line, path in dead_paths(project, [p for p in passages if not p.managed])
    ]
    findings += [
        Finding("dead_path", found.file, found.line, slug, f"It {rest}")
        for found in lint(project, diary)
        if found.code == "dead_path"
        for slug, _, rest in [found.message.partition(" ")]
    ]
    findings += [*_history(diary, passages), *_unknown(diary, passages), *_blocks(instructions)]
    rules = len(active_rules(diary))
    mentioned = rules - len(missing)
    coverage = 1000 * mentioned // rules / 10 if rules else 100.0
    return Drift([file.name for file in instructions], rules, mentioned, coverage, findings)


def _history(diary: Diary, passages: list[Passage]) -> Iterator[Finding]:
    mentions = Mentions(passages)
    past = {entry.slug: entry for entry in diary.entries if entry.status != "active"}
    folded = {slug: entry for entry in diary.entries for slug in entry.supersedes}
    for slug, entry in (folded | past).items():
        current = diary.current(entry)
        places = mentions.naming(slug)
        if slug in past:
            named = {id(passage) for passage, _ in places}
            restated = _restating_history(entry, diary, mentions)
            places += [(passage, passage.line) for passage in restated if id(passage) not in named]
        if current.status == "active":
            advice = f"It is superseded by {current.slug}. Say what holds now."
            explained = {id(passage) for passage, _ in mentions.naming(current.slug)}
        else:
            advice, explained = f"It is {current.status}. Remove the mention.", set()
        for passage, line in places:
            if passage.managed and id(passage) not in explained:
                yield Finding("superseded", passage.file, line, slug, "Run `audit --fix`.")
            elif id(passage) not in explained and not _SAYS_SO.search(passage.text):
                yield Finding("superseded", passage.file, line, slug, advice)


def _restating_history(old: Entry, diary: Diary, mentions: Mentions) -> list[Passage]:
    """Return the passages that are closer to an old entry than to what replaced it."""
    current = diary.current(old)
    newer = mentions.restating(current) if current.status == "active" else []
    shares = {id(passage): share for passage, share in newer}
    return [p for p, share in mentions.restating(old) if share > shares.get(id(p), 0)]


def _unknown(diary: Diary, passages: list[Passage]) -> Iterator[Finding]:
    for passage in passages:
        for slug, certain in references(passage.text):
            if certain and slug.casefold() not in diary.by_key:
                line = passage.line_at(passage.text.find(slug))
                message = "No entry has this slug. Correct or remove the reference."
                yield Finding("unknown_entry", passage.file, line, slug, message)


def _blocks(instructions: list[Instructions]) -> Iterator[Finding]:
    for file in instructions:
        yield from (Finding("damaged", file.name, 0, "", message) for message in file.damage)
        if file.block and file.block.version < block.VERSION:
            subject = f"version {file.block.version}" if file.block.version else "no version"
            advice = "Refresh it with `memtoad update`, or `memtoad init` the first time."
            yield Finding("old_block", file.name, file.block.start + 1, subject, advice)
