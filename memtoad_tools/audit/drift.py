"""Comparing the diary with the instruction files, both ways."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtoad.diary.lint import lint
from memtoad.diary.model import Entry
from memtoad.diary.read.links import references
from memtoad.diary.store import Diary
from memtoad.findings import Finding
from memtoad.install import block
from memtoad.project import Project, has_diary_name
from memtoad.text.lines import one_line
from memtoad_tools.audit.instructions import Instructions, Passage
from memtoad_tools.audit.mentions import Mentions
from memtoad_tools.audit.paths import dead_paths

_LONGEST_STATEMENT = 160
# A passage that calls an entry history does not mislead anyone.
_SAYS_SO = re.compile(r"(?i)\b(?:supersede[ds]|retired|no longer|formerly|replaced by)\b")


@dataclass(frozen=True)
class Drift:
    """`coverage` is the percentage of the active rules that some instruction file mentions."""

    files: list[str]
    rules: int
    mentioned: int
    coverage: float
    findings: list[Finding]


def is_briefed(project: Project) -> bool:
    """Say whether a briefing names the rules, so that no instruction file has to."""
    return project.config.installed and project.config.recall != "off"


def active_rules(diary: Diary) -> list[Entry]:
    """Return lessons and then decisions, newest first. Facts and statuses are not rules."""
    rules = filter(_is_rule, diary.entries)
    return sorted(rules, key=lambda entry: (entry.kind == "lesson", entry.day), reverse=True)


def _is_rule(entry: Entry) -> bool:
    describes = entry.key == "project-profile" or "fact" in entry.tags or "status" in entry.tags
    return entry.is_active and not describes


def unmentioned(diary: Diary, passages: list[Passage]) -> list[Entry]:
    """Return the active rules that no passage names or restates."""
    imported = {passage.file for passage in passages}
    mentions = Mentions.of(_outside_diary(passages))
    # A reversal shares most of its words with what it reverses.
    outdated: dict[str, set[Passage]] = {}
    for old in diary.entries:
        if not old.is_active:
            restating = _restating_history(old, diary, mentions)
            outdated.setdefault(diary.current(old).key, set()).update(restating)
    missing = []
    for rule in active_rules(diary):
        names = [rule.slug, *_former_names(rule, diary)]
        if rule.file in imported or any(map(mentions.naming, names)):
            continue
        if not mentions.restating(rule).keys() - outdated.get(rule.key, set()):
            missing.append(rule)
    return missing


def measure(project: Project, diary: Diary, instructions: list[Instructions]) -> Drift:
    """Return everything that has drifted. A finding's `subject` is a slug or a path."""
    passages = []
    for file in instructions:
        passages += file.passages
    missing = unmentioned(diary, passages)
    passages = _outside_diary(passages)
    findings = [
        *([] if is_briefed(project) else map(_unmentioned_rule, missing)),
        *dead_paths(project, [passage for passage in passages if not passage.managed]),
        *(finding for finding in lint(project, diary) if finding.code == "dead_path"),
        *_outdated_mentions(diary, passages),
        *_unknown_references(diary, passages),
        *_damage_and_old_blocks(instructions),
    ]
    rules = len(active_rules(diary))
    mentioned = rules - len(missing)
    names = [file.name for file in instructions]
    return Drift(names, rules, mentioned, _percentage(mentioned, rules), findings)


def _outside_diary(passages: list[Passage]) -> list[Passage]:
    """An instruction file may import the diary, which cannot drift from itself."""
    return [passage for passage in passages if not has_diary_name(passage.file)]


def _percentage(part: int, whole: int) -> float:
    """Round down to one decimal, so that 100 means that nothing is missing."""
    if not whole:
        return 100.0
    return (1000 * part // whole) / 10


def _unmentioned_rule(rule: Entry) -> Finding:
    statement = one_line(rule.statement, _LONGEST_STATEMENT)
    return Finding("warning", "unmentioned", statement, rule.file, rule.line, rule.slug)


def _outdated_mentions(diary: Diary, passages: list[Passage]) -> Iterator[Finding]:
    mentions = Mentions.of(passages)
    for slug, entry in _past_slugs(diary).items():
        places = dict(mentions.naming(slug))
        if slug == entry.slug:  # a slug that was folded away has no words left to restate
            for passage in _restating_history(entry, diary, mentions):
                places.setdefault(passage, passage.line)
        current = diary.current(entry)
        if current.is_active:
            advice = f"It is superseded by {current.slug}. Say what holds now."
            explained = mentions.naming(current.slug)
        else:
            advice = f"It is {current.status}. Remove the mention."
            explained = {}
        for passage, line in places.items():
            if passage in explained:
                continue
            if passage.managed or not _SAYS_SO.search(passage.text):
                message = "Run `audit --fix`." if passage.managed else advice
                yield Finding("warning", "superseded", message, passage.file, line, slug)


def _past_slugs(diary: Diary) -> dict[str, Entry]:
    """Return each slug that no longer holds, with its entry or the one that took it in."""
    found = {}
    for entry in diary.entries:
        still_its_own = _former_names(entry, diary) if entry.is_active else []
        for slug in entry.supersedes:
            if slug not in still_its_own:
                found[slug] = entry
    for entry in diary.entries:
        if not entry.is_active:
            found[entry.slug] = entry
    return found


def _former_names(entry: Entry, diary: Diary) -> list[str]:
    """Return the slugs that an entry had before it was renamed.

    The heading lists them with the slugs of folded entries, but a fold also names its entry in the
    Why. That one may have brought names of its own, which follow it in the heading.
    """
    names = []
    for slug in entry.supersedes:
        if slug in entry.body:
            break
        if diary.by_key.get(slug.casefold()) == entry:
            names.append(slug)
    return names


def _restating_history(old: Entry, diary: Diary, mentions: Mentions) -> list[Passage]:
    """Return the passages that are closer to an old entry than to what replaced it."""
    current = diary.current(old)
    newer = mentions.restating(current) if current.is_active else {}
    older = mentions.restating(old)
    return [passage for passage, share in older.items() if share > newer.get(passage, 0)]


def _unknown_references(diary: Diary, passages: list[Passage]) -> Iterator[Finding]:
    message = "No entry has this slug. Correct or remove the reference."
    for passage in passages:
        for slug, certain in references(passage.text):
            if certain and slug.casefold() not in diary.by_key:
                line = passage.line_at(passage.text.find(slug))
                yield Finding("warning", "unknown_entry", message, passage.file, line, slug)


def _damage_and_old_blocks(instructions: list[Instructions]) -> Iterator[Finding]:
    for file in instructions:
        for message in file.damage:
            yield Finding("warning", "damaged", message, file.name)
        if file.block and file.block.version < block.VERSION:
            subject = f"version {file.block.version}" if file.block.version else "no version"
            advice = "Refresh it with `memtoad update`, or `memtoad init` the first time."
            yield Finding("warning", "old_block", advice, file.name, file.block.start + 1, subject)
