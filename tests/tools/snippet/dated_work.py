"""Writing work into a diary on chosen days."""

import datetime
import os

from tests.support import DECISIONS

TODAY = datetime.date.today()

MARCH_10 = ("--range", "2026-03-10", "2026-03-10")

WORK = {
    "note": "Moved retries out, so that checkout stays quick.",
    "decisions": [{"slug": "queue", "text": "Retries run in a queue.", "why": "Inline was slow."}],
    "lessons": [{"slug": "jitter", "rule": "Add jitter.", "why": "Workers woke together."}],
}


def decide(repo, slug, date="March 2026"):
    repo.append(DECISIONS, f"\n## {slug} ({date})\n\nWe chose {slug}.\n\n**Why**: It fits.\n")


def commit_on(repo, day):
    repo.sh("git add -A && git commit -qm Work", GIT_AUTHOR_DATE=f"{day}T12:00:00")


def touch(repo, name, day):
    os.utime(repo / name, (datetime.datetime.fromisoformat(f"{day}T12:00").timestamp(),) * 2)


def decided(repo, *args, **options):
    data = repo.data("snippet", *args, **options)
    return {entry["slug"]: entry["day"] for entry in data["decisions"]}
