"""Writing for an agent. Everything goes through `save`."""

import re

from memtoad.commands._saving import described
from memtoad.diary.write.batch import Batch, BatchError
from memtoad.diary.write.consent import Consent
from memtoad.diary.write.rooting import rooted_batch
from memtoad.diary.write.save import save
from memtoad.errors import UsageError
from memtoad.guards.faults import guard_faults
from memtoad.guards.guard import Budget
from memtoad.project import Project
from memtoad.text import markdown
from memtoad.text.lines import one_line
from memtoad_tools.mcp import meaning

_WHY = re.compile(r"\n(?:\*\*)?why(?::\*\*|\*\*:|:)", re.I)


def log(project: Project, kind: str, content: str, tags: list[str], why: str) -> str:
    """Save something of one of Momento's types."""
    if not content.strip():
        raise UsageError("`content` is empty. Give the text to remember.")
    tags = [one_line(tag) for tag in tags if tag.strip()]
    try:
        answer = record(project, _batch_for(kind, content, tags, why))
    except BatchError as error:
        # The agent never saw the batch, so the message names its own argument instead.
        raise BatchError(error.code, f"`{_argument_at(error.at)}`", error.problem) from None
    if kind == "plan" and tags:
        answer += "\nwarning: an open item has no tags, so they were not kept."
    return answer


def _argument_at(place: str) -> str:
    for name in ("tags", "why"):
        if f".{name}" in place:
            return name
    return "content"


def _batch_for(kind: str, content: str, tags: list[str], why: str) -> Batch:
    """Map one of Momento's types to the diary. A Why is only ever the agent's own words."""
    with_reason = f"{content}\nReason: {why}" if why.strip() else content
    if kind == "plan":
        return {"open_items": [with_reason]}
    if kind == "session_state":
        return {"notes": [{"text": with_reason, "tags": tags}]}
    label = _WHY.search(markdown.mask(content))
    if label and not why.strip() and content[: label.start()].strip():
        content, why = content[: label.start()], content[label.end() :]
    if kind == "decision":
        return {"decisions": [{"text": content, "why": why, "tags": tags}]}
    return {"lessons": [{"rule": content, "why": why, "tags": tags}]}


def record(project: Project, batch: Batch, *, dry_run: bool = False) -> str:
    """Save a batch and say what became of each part. A likely repeat is saved, with a warning."""
    batch, rootings = rooted_batch(project, batch, project.root)
    originals = _reworded(project, batch)  # once saved, an entry would be its own closest match
    # Only an agent calls a tool, whatever the server's environment says.
    report = save(project, batch, dry_run=dry_run, consent=Consent())
    report.warnings += rootings + guard_faults(project, report.entries, Budget())
    warned = [warning.subject for warning in report.warnings if warning.code == "near_duplicate"]
    for result in report.results:
        original = originals.get(result.at)
        if original and result.outcome == "added" and result.name not in warned:
            remark = f"may be a reworded duplicate of {original}; if so, retire one of them."
            report.warn(result.name, "near_duplicate", remark)
    return described(report).text


def _reworded(project: Project, batch: Batch) -> dict[str, str | None]:
    """Map each new entry's place in the batch to the slug of one that says the same, if any."""
    originals = {}
    for name, field in (("decisions", "text"), ("lessons", "rule")):
        for index, entry in enumerate(batch.get(name, ())):
            if not (entry.get("replace") or entry.get("reverses")):
                originals[f"{name}[{index}]"] = meaning.saying_the_same(project, entry[field])
    return originals
