"""The tools. The first three take Momento's arguments, so its instructions still work."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from memtoad.commands.show import show
from memtoad.diary.store import Diary
from memtoad.diary.write import batch
from memtoad.errors import UsageError
from memtoad.project import Project
from memtoad.text import markdown
from memtoad_tools.mcp import recording, retrieval
from memtoad_tools.mcp.arguments import Tool
from memtoad_tools.snippet import collect, formats, period

_AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_OrCommas = BeforeValidator(lambda value: markdown.values(value) if type(value) is str else value)


class RetrieveContext(Tool):
    """Read the project's memory. With no query, get a briefing: the state, latest notes, open
    items, decisions and lessons. With a query, get what the diary says about it."""

    query: str = Field("", description="Any words, such as a task, a file or an error message.")
    include_session_state: bool = Field(True, description="Include the state and session notes.")

    def run(self, project: Project, folder: str) -> str:
        if self.query.strip():
            return retrieval.matches(project, self.query, self.include_session_state)
        return retrieval.briefing(project, folder, self.include_session_state)


class LogKnowledge(Tool):
    """Record one thing in the diary. A decision should be one that would surprise a future
    engineer, and a gotcha or pattern one that the docs could not have taught. Repeats are
    skipped."""

    read_only = False
    content: str = Field(description="What to remember, in words that stand alone.")
    type: Annotated[Literal["decision", "gotcha", "pattern", "plan", "session_state"], _AnyCase] = (
        Field(
            description="A gotcha or pattern is kept as a lesson, a plan as an open item, and a "
            "session_state as a dated note."
        )
    )
    tags: Annotated[list[str], _OrCommas] = Field([], description="Subjects, such as billing.")
    why: str = Field(
        "", description="What was rejected, or what went wrong. Leave it out if you do not know."
    )

    def run(self, project: Project, folder: str) -> str:
        return recording.log(project, self.type, self.content, self.tags, self.why)


class GenerateSnippet(Tool):
    """Summarise a period: work done, decisions, lessons and what is still open."""

    range: Annotated[Literal["today", "yesterday", "week", "custom"], _AnyCase] = Field(
        "today", description="A week is the last seven days. custom needs both dates."
    )
    start_date: str = Field("", description="The first day, as YYYY-MM-DD.")
    end_date: str = Field("", description="The last day, as YYYY-MM-DD.")
    format: Annotated[formats.Format, _AnyCase] = Field(
        "markdown", description="slack is escaped for posting there."
    )

    def run(self, project: Project, folder: str) -> str:
        summary = collect.summarise(project, self._period())
        warnings = [] if self.format == "json" else summary.warnings  # the JSON holds its own
        return "\n\nwarning: ".join([formats.render(summary, self.format), *warnings])

    def _period(self) -> period.Period:
        if self.range != "custom" and not (self.start_date or self.end_date):
            return period.named(self.range)
        # Some clients fill in every default, so `today` beside two dates is no contradiction.
        if self.range not in ("custom", "today") or not (self.start_date and self.end_date):
            raise UsageError(
                'Give range "custom" with both start_date and end_date, or another range alone.'
            )
        return period.between(self.start_date, self.end_date)


class Show(Tool):
    """Read one decision or lesson in full, with the entries that it is linked to."""

    slug: str = Field(description="The entry's name. An old slug leads to its successor.")

    def run(self, project: Project, folder: str) -> str:
        return show(project, Diary.read(project), [self.slug]).text


class Save(Tool):
    """Save a batch, whole or not at all: the state, notes, open items, decisions and lessons. Make
    each slug a short claim, such as money-in-cents. To change some fields of an entry, use
    "amend". To overturn one, add an entry that "reverses" it. The project's profile is the
    decision with the slug project-profile, saved with "replace": true and "pinned": true."""

    model_config = ConfigDict(extra="allow")  # the batch's fields, which the engine checks
    read_only = False
    dry_run: bool = Field(False, description="Show the diff and write nothing.")

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        published = batch.schema()
        properties = {**published["properties"], **super().input_schema()["properties"]}
        kept = {name: published[name] for name in ("type", "additionalProperties", "$defs")}
        return {**kept, "properties": properties}

    def run(self, project: Project, folder: str) -> str:
        return recording.record(project, self.model_extra or {}, dry_run=self.dry_run)


class Retire(Tool):
    """Label an entry that no longer applies. It stays in the diary as history."""

    read_only = False
    slug: str = Field(description="The entry's name.")
    reason: str = Field("", description="Why it no longer applies.")

    def run(self, project: Project, folder: str) -> str:
        return recording.record(project, {"retire": [{"slug": self.slug, "reason": self.reason}]})


TOOLS: dict[str, type[Tool]] = {
    "retrieve_context": RetrieveContext,
    "log_knowledge": LogKnowledge,
    "generate_snippet": GenerateSnippet,
    "show": Show,
    "save": Save,
    "retire": Retire,
}
