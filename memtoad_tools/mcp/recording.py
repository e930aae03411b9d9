"""Writing for an agent. Everything goes through `save`."""

import re

from memtoad.commands._saving import described
from memtoad.diary.write.batch import Batch, validate
from memtoad.diary.write.save import save
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project
from memtoad.text import markdown
from memtoad.text.lines import one_line
from memtoad_tools.mcp import meaning

_WHY = re.compile(r"\n(?:\*\*)?why(?::\*\*|\*\*:|:)", re.I)
_PLACE = re.compile(r"^\w+\[0\](?:\.(tags|why))?\S*")


def log(project: Project, kind: str, content: str, tags: list[str], why: str) -> str:
    """Save something of one of Momento's types."""
    if not content.strip():
        raise UsageError("`content` is empty. Give the text to remember.")
    tags = [one_line(tag) for tag in tags if tag.strip()]
    try:
        answer = record(project, batch_for(kind, content, tags, why))
    except MemtoadError as error:
        # The agent never saw the batch, so the message names its own argument instead.
        message = _PLACE.sub(lambda place: f"`{place[1] or 'content'}`", error.message)
        raise MemtoadError(error.code, message) from None
    if kind == "plan" and tags:
        answer += "\nwarning: an open item has no tags, so they were not kept."
    return answer


def batch_for(kind: str, content: str, tags: list[str], why: str) -> Batch:
    """Map one of Momento's types to the diary. A Why is only ever the agent's own words."""
    if kind in ("plan", "session_state"):
        text = f"{content}\nReason: {why}" if why.strip() else content
        return (
            {"open_items": [text]} if kind == "plan" else {"notes": [{"text": text, "tags": tags}]}
        )
    label = _WHY.search(markdown.mask(content))
    if label and not why.strip() and content[: label.start()].strip():
        content, why = content[: label.start()], content[label.end() :]
    if kind == "decision":
        return {"decisions": [{"text": content, "why": why, "tags": tags}]}
    return {"lessons": [{"rule": content, "why": why, "tags": tags}]}


def record(project: Project, batch: Batch, *, dry_run: bool = False) -> str:
    """Save a batch and say what became of each part. A likely repeat is saved, with a warning."""
    validate(batch)
    # Looked for first: once saved, an entry would be its own closest match.
    twins = {
        f"{name}[{index}]": meaning.reworded_twin(project, entry[field])
        for name, field in (("decisions", "text"), ("lessons", "rule"))
        for index, entry in enumerate(batch.get(name, ()))
        if not (entry.get("replace") or entry.get("reverses"))
    }
    report = save(project, batch, dry_run=dry_run)
    warned = [warning.subject for warning in report.warnings if warning.code == "near_duplicate"]
    for result in report.results:
        twin = twins.get(result.at) if result.outcome == "added" else None
        if twin and result.name not in warned:
            report.warn(
                result.name,
                "near_duplicate",
                f"may be a reworded duplicate of {twin}; if so, retire one of them.",
            )
    return described(report).text
