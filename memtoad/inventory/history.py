"""Comparing the skills with those that the last inventory saw."""

from __future__ import annotations

import hashlib
import os
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.hosts import claude_folders
from memtoad.hosts.payload import Payload
from memtoad.inventory import STATE_FILE
from memtoad.inventory.skills import Skill
from memtoad.text.dates import today

_HASH_LENGTH = 16


class Sighting(NamedTuple):
    """How a skill compares with the last time."""

    status: Literal["new", "changed", "known"]
    first_seen: str


class History(NamedTuple):
    """Skills by key: those that are here, and those that have gone since the last inventory."""

    sightings: dict[str, Sighting]
    removed: list[str]
    is_recorded: bool


def remember(root: str, skills: list[Skill]) -> History:
    """Record what is here now, and return how that differs from before."""
    path = os.path.join(claude_folders.project_folder(root), STATE_FILE)
    state = files.read_state(path)
    stored = Payload(state).part("skills")
    records = {key: state["skills"][key] for key in stored.names() if stored.part(key).names()}
    sightings = {}
    for skill in skills:
        digest = hashlib.sha256(skill.description.encode()).hexdigest()[:_HASH_LENGTH]
        sighting = sightings[skill.key] = _compare(stored.part(skill.key), digest)
        records[skill.key] = {
            "first_seen": sighting.first_seen,
            "last_seen": today().iso(),
            "description_hash": digest,
        }
    removed = []
    for key, record in sorted(records.items()):
        if key not in sightings and not record.get("removed"):
            record["removed"] = True
            removed.append(key)
    is_recorded = files.can_write_in(os.path.dirname(path))  # a sandbox does not allow it
    if is_recorded:
        files.write_state(path, {**state, "skills": records})
    return History(sightings, removed, is_recorded)


def _compare(record: Payload, digest: str) -> Sighting:
    first_seen = record.text("first_seen") or today().iso()
    if not record.names():
        return Sighting("new", first_seen)
    if record.text("description_hash") != digest:
        return Sighting("changed", first_seen)
    return Sighting("known", first_seen)
