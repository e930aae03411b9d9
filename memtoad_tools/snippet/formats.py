"""Writing a summary as markdown, a standup update, a Slack message or JSON."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from memtoad.diary.model import Entry, Note
from memtoad.text import markdown
from memtoad.text.lines import one_line
from memtoad.text.printing import printable_json
from memtoad_tools.controls import without_controls
from memtoad_tools.snippet import slack
from memtoad_tools.snippet.collect import Work, WorkSummary
from memtoad_tools.snippet.dating import When

Format = Literal["markdown", "standup", "slack", "json"]


class _Titles(NamedTuple):
    notes: str
    decisions: str
    lessons: str
    open_items: str


NOTHING = "No work was recorded in this period."
_TITLES = _Titles("Work done", "Decisions", "Lessons", "Still open")
_PERIODS = {"today": "Today", "yesterday": "Yesterday", "week": "This week", "custom": "Done"}
# A hand-written note often opens with a heading that only says when it was.
_SESSION_HEADING = re.compile(r"(?i)(?:[a-z]+ ){0,2}session \([^\n)]*\)[\s:—–-]*(?:#+ )?(?=\S)")
# Stars in a code span are not bold. The length is bounded so that the search stays linear.
_CODE_OR_BOLD = re.compile(r"(`[^`]*`)|(?<![\w*])\*\*(?=[\w`])(.{1,300}?)(?<=\S)\*\*(?![\w*])")


@dataclass(frozen=True)
class _Item:
    """A list item. Only markdown has room for its `label` and `why`."""

    text: str
    remark: str = ""
    label: str = ""
    why: str = ""


def render(summary: WorkSummary, name: Format) -> str:
    """Return the summary in one of the four formats."""
    if name == "json":
        return printable_json(json.dumps(as_data(summary), indent=2))
    writer = {"markdown": _markdown, "standup": _standup, "slack": _slack}[name]
    return without_controls("\n".join(writer(summary)))


def as_data(summary: WorkSummary) -> dict[str, Any]:
    """Return the published JSON form. Each item names its project."""
    data: dict[str, Any] = {
        "start": summary.period.start.iso(),
        "end": summary.period.end.iso(),
        "branch": summary.branch or None,
        "projects": [work.project for work in summary.works],
        "notes": [],
        "decisions": [],
        "lessons": [],
        "open_items": [],
        "warnings": summary.warnings,
    }
    for work in summary.works:
        source = {"project": work.project}
        for when, note in work.notes:
            fields = {"text": note.text, "branch": note.branch or None, "tags": note.tags}
            data["notes"].append({**source, "day": when.day.iso() or None, **fields})
        for when, entry in work.entries:
            day = when.day.iso() or None
            data[f"{entry.kind}s"].append({**source, "day": day, **entry.published()})
        data["open_items"] += [{**source, "text": text} for text in work.open_items]
    return data


def _markdown(summary: WorkSummary) -> Iterator[str]:
    yield f"# {_title(summary)}"
    level = "###" if summary.names_projects else "##"
    for work in summary.works:
        if summary.names_projects:
            yield f"\n## {one_line(work.project)}"
        if not (work.notes or work.entries):
            yield f"\n{NOTHING}"
        for title, items in _sections(summary, work, _TITLES):
            yield f"\n{level} {title}\n"
            for item in items:
                lead = "-"
                if caption := f"{item.label} {item.remark}".strip():
                    lead = f"- {caption}:"
                yield markdown.hang(lead, markdown.escape(item.text), 2)
                if item.why:
                    yield markdown.hang("  - Why:", markdown.escape(item.why), 4)


def _standup(summary: WorkSummary) -> Iterator[str]:
    titles = _Titles(_PERIODS[summary.period.name], "Decided", "Learned", "Next")
    return _message(summary, titles, "{}:", "-", str)


def _slack(summary: WorkSummary) -> Iterator[str]:
    return _message(summary, _TITLES, "*{}*", "•", slack.as_text)


def _message(
    summary: WorkSummary, titles: _Titles, heading: str, bullet: str, safe: Callable[[str], str]
) -> Iterator[str]:
    """Write one line for each item: its first paragraph, without markdown's bold."""

    def line(text: str) -> str:
        plain = _CODE_OR_BOLD.sub(r"\1\2", one_line(text))
        return safe(without_controls(plain))

    yield line(_title(summary))
    for work in summary.works:
        if summary.names_projects:
            yield f"\nProject: {line(work.project)}"
        if not (work.notes or work.entries):
            yield f"\n{NOTHING}"
        for title, items in _sections(summary, work, titles):
            yield "\n" + heading.format(title)
            for item in items:
                first, *more = re.split(r"\n\s*\n", item.text.strip(), maxsplit=1)
                if more:
                    first += " …"
                yield f"{bullet} " + line(f"{first} {item.remark}")


def _title(summary: WorkSummary) -> str:
    name = "All projects" if summary.names_projects else summary.works[0].project
    if summary.branch:
        name += f" on {summary.branch}"
    return one_line(f"{name}, {summary.period}")


def _sections(summary: WorkSummary, work: Work, titles: _Titles) -> list[tuple[str, list[_Item]]]:
    one_day = summary.period.start == summary.period.end
    groups = (
        [_note_item(when, note, one_day) for when, note in work.notes],
        [_entry_item(when, entry) for when, entry in work.entries if entry.kind == "decision"],
        [_entry_item(when, entry) for when, entry in work.entries if entry.kind == "lesson"],
        [_Item(text) for text in work.open_items],
    )
    return [(title, items) for title, items in zip(titles, groups, strict=True) if items]


def _note_item(when: When, note: Note, one_day: bool) -> _Item:
    text = note.text
    if heading := _SESSION_HEADING.match(text):
        text = text[heading.end() :]
    label = "" if one_day else when.day.iso()
    return _Item(text, _remark(when), label)


def _entry_item(when: When, entry: Entry) -> _Item:
    text = entry.statement or entry.slug
    return _Item(text, _remark(when, _standing(entry)), f"**{entry.slug}**", entry.why)


def _standing(entry: Entry) -> str:
    if entry.is_active:
        return ""
    if entry.status == "superseded" and entry.superseded_by:
        return f"superseded by {entry.superseded_by}"
    return entry.status


def _remark(when: When, standing: str = "") -> str:
    parts = []
    if standing:
        parts.append(standing)
    if not when.day:
        parts.append(f"{_month_or_year(when)}, day unknown")
    return f"({'; '.join(parts)})" if parts else ""


def _month_or_year(when: When) -> str:
    month = when.earliest.without_day()
    if month == when.latest.without_day():
        return month.spelled()
    return str(month.year)
