"""What the hooks say over a request and the tool calls that follow it. No call is carried out."""

import os
import re
import statistics
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from pydantic import BaseModel

from benchmarks.workspace import table
from memtoad.events import commands, offers
from memtoad.hosts.messages import Event, FileUse, Replacement, Reply


class Step(BaseModel):
    """One tool call."""

    tool: str
    path: str = ""
    old: str = ""
    new: str = ""
    command: str = ""
    error: str = ""  # what a failed command printed


class Episode(BaseModel):
    """One line of episodes.jsonl."""

    corpus: str
    prompt: str
    steps: list[Step]
    relevant: list[str]  # empty when no entry bears on the work


def report(corpus: Path) -> None:
    """Print how often a right entry is offered, and how often the hooks speak without cause."""
    lines = (corpus / "episodes.jsonl").read_text(encoding="utf-8-sig").split("\n")
    episodes = [Episode.model_validate_json(line) for line in lines if line.strip()]
    right = []
    needless = []
    lengths = []
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
        for episode in episodes:
            replies = _replay(episode, (corpus / episode.corpus).resolve())
            said = "\n".join(reply.context for reply in replies)
            lengths.append(len(said.strip()))
            slugs = re.findall(r"^(?:- )?([^\s:]+)", said, re.M)  # a list item, or a bare name
            if episode.relevant:
                right.append(any(slug in episode.relevant for slug in slugs))
            else:
                needless.append(bool(slugs))
    row = [f"{outcomes.count(True)} of {len(outcomes)}" for outcomes in (right, needless)]
    row.append(f"{statistics.mean(lengths):,.0f} on average, {max(lengths):,} at most")
    header = ("With the right entry", "Spoken on, where no entry bears", "Characters")
    table("Episodes", header, [row])


def _replay(episode: Episode, root: Path) -> Iterator[Reply]:
    start = Event("prompt", "", str(root), str(root), session=uuid.uuid4().hex)
    yield offers.prompt(start._replace(prompt=episode.prompt))
    for step in episode.steps:
        path = str(root / step.path)
        uses = {
            "Read": FileUse(path, "read"),
            "Write": FileUse(path, "write", step.new),
            "Edit": FileUse(path, "replace", replacements=[Replacement(step.old, step.new)]),
        }
        if step.tool in uses:
            yield offers.before_file(start._replace(moment="before_file", files=[uses[step.tool]]))
        elif step.tool == "Bash":
            ran = start._replace(moment="after_command", command=step.command)
            yield commands.after_command(ran._replace(output=step.error, failed=bool(step.error)))
